//! Wallets as Foundry keeps them.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Args;
use directories::BaseDirs;
use fogbound_core::Entry;
use fogbound_core::chain::Wallet;
use rand::rngs::OsRng;
use verifier_gen::files;

use crate::files::{Access, Keystore};
use crate::terminal::FOG;

const DEFAULT_ACCOUNT: &str = "fog";
const KEY_VARIABLE: &str = "FOG_PRIVATE_KEY";
const LARGEST_PASSWORD_FILE: u64 = 64 << 10;
const PASSWORD_FILE: &str = "the file that --password-file or ETH_PASSWORD names";

struct Password {
    text: String,
    /// Whether its file was not UTF-8, so that `text` is not what the person wrote.
    is_garbled: bool,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Wallet")]
pub struct WalletOptions {
    /// A keystore in ~/.foundry/keystores [default: the key in FOG_PRIVATE_KEY, or else fog]
    #[arg(long, value_name = "NAME", env = "ETH_KEYSTORE_ACCOUNT", hide_env_values = true)]
    account: Option<String>,
    /// A keystore anywhere
    #[arg(long, value_name = "FILE", env = "ETH_KEYSTORE", conflicts_with = "account")]
    keystore: Option<PathBuf>,
    /// A file with the keystore's password, instead of a prompt
    #[arg(long, value_name = "FILE", env = "ETH_PASSWORD", hide_env_values = true)]
    password_file: Option<PathBuf>,
}

impl WalletOptions {
    /// Whether a flag or a variable names a wallet.
    pub fn is_named(&self) -> bool {
        self.keystore.is_some() || self.account.is_some() || env::var_os(KEY_VARIABLE).is_some()
    }

    /// Whether both name one keystore.
    pub fn is_same_keystore(&self, other: &Self) -> bool {
        let file = |flags: &Self| flags.keystore().ok()??.canonicalize().ok();
        file(self) == file(other)
    }

    /// What a match should remember of this wallet, with these nodes. A pipe cannot be read again.
    pub fn access(&self, nodes: Vec<String>) -> Result<Access> {
        let lasting = |path: &PathBuf| path.canonicalize().ok().filter(|path| path.is_file());
        let keystore = self.keystore()?.as_ref().and_then(lasting);
        let password_file = self.password_file.as_ref().filter(|_| keystore.is_some());
        Ok(Access { nodes, password_file: password_file.and_then(lasting), keystore })
    }

    /// Opens the wallet of a match when none is named: the one that it remembers, or else the usual one. It
    /// also gives the flags that name that wallet.
    pub fn unlock_for(&self, entry: &Entry, access: Option<Access>) -> Result<(Self, Wallet)> {
        let player = entry.player;
        let mut options = self.clone();
        if let Some(Access { keystore, password_file, .. }) = access {
            ensure!(
                keystore.is_some(),
                "the match is played by {player}, whose key is not kept: put it in {KEY_VARIABLE} again"
            );
            options.keystore = keystore.filter(|path| path.is_file());
            options.password_file =
                options.password_file.or(password_file.filter(|path| path.is_file()));
        }
        let advice = || format!("name the wallet of {player} with --account or --keystore");
        ensure!(options.keystore()?.is_some_and(|path| path.is_file()), advice());
        let wallet = options.unlock()?;
        ensure!(wallet.address() == player, advice());
        Ok((options, wallet))
    }

    /// The path of the keystore that is named, unless the key in the environment is to be used.
    pub fn keystore(&self) -> Result<Option<PathBuf>> {
        if self.keystore.is_some()
            || (self.account.is_none() && env::var_os(KEY_VARIABLE).is_some())
        {
            return Ok(self.keystore.clone());
        }
        let name = self.account.as_deref().unwrap_or(DEFAULT_ACCOUNT);
        let is_key = name.parse::<Wallet>().is_ok();
        ensure!(!is_key, "--account takes a keystore's name: put a private key in {KEY_VARIABLE}");
        let folders = BaseDirs::new().context("there is no home folder: pass --keystore")?;
        Ok(Some(folders.home_dir().join(".foundry").join("keystores").join(name)))
    }

    /// Opens the wallet. No error repeats a key or a password.
    pub fn unlock(&self) -> Result<Wallet> {
        let Some(path) = self.keystore()? else {
            let key = env::var(KEY_VARIABLE).ok().and_then(|key| key.trim().parse().ok());
            return key
                .with_context(|| format!("{KEY_VARIABLE} is not a private key of 64 hex digits"));
        };
        ensure!(
            !path.is_dir(),
            "{path:?} is a folder: --keystore and ETH_KEYSTORE name the file of one keystore"
        );
        ensure!(path.is_file(), "there is no keystore at {path:?}: run `{FOG} setup` to make one");
        let failure = || format!("cannot open the wallet {path:?}");
        let keystore = Keystore::read(&path).with_context(failure)?;
        let password = self.password(&format!("Password for {}: ", path.display()))?;
        // The first release made wallets with garbled passwords, and those must still open.
        let wallet = keystore.open(&password.text);
        ensure!(
            wallet.is_ok() || !password.is_garbled,
            "{PASSWORD_FILE} is not UTF-8: save it as UTF-8"
        );
        wallet.with_context(failure)
    }

    /// Makes a keystore at `path`, which appears whole or not at all, and replaces nothing.
    pub fn create(&self, path: &Path) -> Result<Wallet> {
        let Password { text: password, is_garbled } =
            self.password("Choose a password for your new wallet: ")?;
        ensure!(!is_garbled, "{PASSWORD_FILE} is not UTF-8: save it as UTF-8");
        ensure!(!password.is_empty(), "the password is empty, and a new wallet needs one");
        // A file may be a pipe, which gives its contents only once.
        if self.password_file.is_none() {
            ensure!(password == self.password("Type it again: ")?.text, "the passwords differ");
        }
        let create = || {
            let path = std::path::absolute(path)?;
            let folder = path.parent().context("it has no folder")?;
            fs::create_dir_all(folder)?;
            let temporary = tempfile::NamedTempFile::new_in(folder)?;
            let name = temporary.path().file_name().and_then(|name| name.to_str());
            let (wallet, _) = Wallet::new_keystore(folder, &mut OsRng, &password, name)?;
            temporary.as_file().sync_all()?;
            temporary.persist_noclobber(&path).map_err(|error| error.error)?;
            anyhow::Ok(wallet)
        };
        create().with_context(|| format!("cannot write {path:?}"))
    }

    /// Reads the password from its file, or asks for it. As in Foundry, white space
    /// at the end of a file is not part of the password.
    fn password(&self, prompt: &str) -> Result<Password> {
        let Some(path) = &self.password_file else {
            let attended = io::stdin().is_terminal() || io::stderr().is_terminal();
            ensure!(attended, "there is no terminal to ask for a password: pass --password-file");
            let text = rpassword::prompt_password(prompt).context("cannot read the password")?;
            return Ok(Password { text, is_garbled: false });
        };
        // People put the password itself in ETH_PASSWORD, so the path stays out of the error.
        let file = files::read_at_most(path, LARGEST_PASSWORD_FILE)
            .with_context(|| format!("cannot read {PASSWORD_FILE}"))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&file);
        // UTF-16 without its mark passes for UTF-8 with a NUL after each letter.
        let is_garbled = is_malformed || text.contains('\0');
        Ok(Password { text: text.trim_end().to_owned(), is_garbled })
    }
}
