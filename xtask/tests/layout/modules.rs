//! Reads which files of a crate name items of which others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A module's path from the crate's root, or a path as the source writes it.
pub type Segments = Vec<String>;

/// A file or an inline module.
#[derive(Default)]
struct Module {
    /// The module of the file that holds it.
    file: Segments,
    /// The names of its own items.
    items: BTreeSet<String>,
    /// Each imported name, with its path. One name can have a path for each target.
    imports: Vec<(String, Segments)>,
    /// The modules of which it imports everything.
    globs: Vec<Segments>,
    /// Every path that it imports or spells out.
    paths: Vec<Segments>,
}

/// The modules of one crate.
#[derive(Default)]
pub struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// Parses every file under a `src` folder.
    pub fn read(source: &Path) -> Self {
        let mut modules = Self::default();
        modules.read_folder(source, &[]);
        modules
    }

    fn read_folder(&mut self, folder: &Path, module: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let child = [module, &[name.to_owned()]].concat();
            if path.is_dir() {
                self.read_folder(&path, &child);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let file = if ["mod", "lib"].contains(&name) { module } else { &child };
                let parsed = syn::parse_file(&fs::read_to_string(&path).unwrap());
                let parsed = parsed.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
                self.add(file, file, &parsed.items);
            }
        }
    }

    fn add(&mut self, path: &[String], file: &[String], items: &[Item]) {
        let mut module = Module { file: file.to_vec(), ..Module::default() };
        for item in items {
            if let Item::Mod(syn::ItemMod { ident, content: Some((_, inner)), .. }) = item {
                self.add(&[path, &[ident.to_string()]].concat(), file, inner);
            } else {
                module.items.extend(name_of(item));
                module.visit_item(item);
            }
        }
        self.0.insert(path.to_vec(), module);
    }

    /// Each pair of files of which the first names something that the second defines.
    pub fn uses(&self) -> BTreeSet<(Segments, Segments)> {
        let mut pairs = BTreeSet::new();
        for (at, module) in &self.0 {
            for path in &module.paths {
                for target in self.resolve(at, path, &[]) {
                    pairs.insert((module.file.clone(), self.0[&target].file.clone()));
                }
            }
        }
        pairs.retain(|(user, used)| user != used);
        pairs
    }

    /// Finds the modules that define what `path` names in the module `at`, through any re-exports.
    /// Another crate's item has none. `open` has the names that are being looked up already.
    fn resolve(&self, at: &[String], path: &[String], open: &[(&[String], &str)]) -> Vec<Segments> {
        let Some(module) = self.0.get(at) else { return Vec::new() };
        let Some((name, rest)) = path.split_first() else { return vec![at.to_vec()] };
        match name.as_str() {
            "crate" => return self.resolve(&[], rest, open),
            "self" => return self.resolve(at, rest, open),
            "super" => return self.resolve(&at[..at.len() - 1], rest, open),
            _ => {}
        }
        let child = [at, &path[..1]].concat();
        if self.0.contains_key(&child) {
            return self.resolve(&child, rest, open);
        }
        if module.items.contains(name) {
            return vec![at.to_vec()];
        }
        if open.contains(&(at, name)) {
            return Vec::new();
        }
        let open = [open, &[(at, name.as_str())]].concat();
        let imports = module.imports.iter().filter(|(imported, _)| imported == name);
        let imported = imports.map(|(_, source)| [source, rest].concat());
        let globbed = module.globs.iter().map(|source| [source, path].concat());
        imported.chain(globbed).flat_map(|path| self.resolve(at, &path, &open)).collect()
    }
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(path) => return self.add_use(&extended(&path.ident), &path.tree),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(prefix, tree));
            }
            UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                return self.paths.push(prefix.to_vec());
            }
            UseTree::Name(name) if name.ident == "self" => {
                (prefix[prefix.len() - 1].clone(), prefix.to_vec())
            }
            UseTree::Name(name) => (name.ident.to_string(), extended(&name.ident)),
            UseTree::Rename(rename) => (rename.rename.to_string(), extended(&rename.ident)),
        };
        self.imports.push((name, path.clone()));
        self.paths.push(path);
    }

    /// Notes a path that is spelt out. A lone name is a local one, or an import that is noted already.
    fn add_path(&mut self, path: Segments) {
        if path.len() > 1 {
            self.paths.push(path);
        }
    }

    /// Notes the paths among a macro's tokens, which have no syntax tree.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let mut path = Segments::new();
        let mut colons = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colons += 1;
                continue;
            }
            if colons != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.add_path(std::mem::take(&mut path));
            }
            colons = 0;
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
        }
        self.add_path(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if item.leading_colon.is_none() {
            self.add_use(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.add_path(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    /// Skips a visibility, since `pub(in crate::a)` uses nothing of `a`.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
