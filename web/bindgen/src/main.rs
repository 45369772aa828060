//! Runs wasm-bindgen's generator, in the one version that matches the library in the engine.

use std::env;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [module, folder] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: web-bindgen MODULE.wasm FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(env::var_os("KEEP_WASM_NAMES").is_none())
        .remove_producers_section(true)
        .generate(folder)
}
