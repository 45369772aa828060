//! Wallets as Foundry keeps them.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{env, fs};

use alloy::signers::local::LocalSignerError;
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use directories::BaseDirs;
use rand::rngs::OsRng;

use crate::chain::Wallet;
use crate::text::FOG;

const DEFAULT_ACCOUNT: &str = "fog";
const KEY_VARIABLE: &str = "FOG_PRIVATE_KEY";

#[derive(Args)]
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
    /// None means the key in the environment.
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

    /// No error repeats a key or a password.
    pub fn unlock(&self) -> Result<Wallet> {
        let Some(path) = self.keystore()? else {
            let key = env::var(KEY_VARIABLE).ok().and_then(|key| key.trim().parse().ok());
            return key
                .with_context(|| format!("{KEY_VARIABLE} is not a private key of 64 hex digits"));
        };
        ensure!(path.is_file(), "there is no keystore at {path:?}: run `{FOG} setup` to make one");
        let password = self.password(&format!("Password for {}: ", path.display()))?;
        Wallet::decrypt_keystore(&path, password).map_err(|error| match error {
            LocalSignerError::EthKeystoreError(error)
                if error.to_string().contains("Mac Mismatch") =>
            {
                anyhow!("that is not the password of {path:?}")
            }
            _ => anyhow!("{path:?} is not a keystore, or cannot be read"),
        })
    }

    /// Makes a keystore at `path`, which appears whole or not at all, and replaces nothing.
    pub fn create(&self, path: &Path) -> Result<Wallet> {
        let password = self.password("Choose a password for your new wallet: ")?;
        ensure!(password == self.password("Type it again: ")?, "the passwords differ");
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

    /// As in Foundry, white space at the end of a file is not part of the password.
    fn password(&self, prompt: &str) -> Result<String> {
        let Some(path) = &self.password_file else {
            let attended = io::stdin().is_terminal() || io::stderr().is_terminal();
            ensure!(attended, "there is no terminal to ask for a password: pass --password-file");
            return rpassword::prompt_password(prompt).context("cannot read the password");
        };
        // People put the password itself in ETH_PASSWORD, so the path stays out of the error.
        let file = fs::read(path)
            .context("cannot read the file that --password-file or ETH_PASSWORD names")?;
        Ok(encoding_rs::UTF_8.decode(&file).0.trim_end().to_owned())
    }
}
