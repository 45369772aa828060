//! Opens a keystore in the Web3 Secret Storage format, version 3.
//!
//! The library that decrypts takes every cipher for AES-CTR, panics on short fields, and reads only
//! the spelling that it writes. So a file is checked here first, and handed over in that spelling.

use std::io::Write;
use std::path::Path;

use alloy::hex;
use alloy::primitives::Address;
use alloy::signers::local::LocalSignerError;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use verifier_gen::files;

use crate::chain::Wallet;
use crate::text::quoted;

/// A hundred times the usual keystore.
const LARGEST_FILE: u64 = 64 << 10;
/// Sixteen times the product of n, r and p that geth uses. It can take 4 GiB of memory.
const MOST_SCRYPT_WORK: u64 = 1 << 25;
/// Sixteen times the most that common wallets use.
const MOST_PBKDF2_ROUNDS: u64 = 1 << 24;

/// A keystore that can be opened, given its password.
pub struct Keystore {
    crypto: Value,
    /// The account that the file says it holds. Foundry's files do not say.
    address: Option<Address>,
}

impl Keystore {
    /// Reads and checks a file. No error repeats a secret from it.
    pub fn read(path: &Path) -> Result<Self> {
        let file = files::read_at_most(path, LARGEST_FILE)?;
        let json = files::parse_json(&file).context("it is not a keystore, which is JSON")?;
        // Ethers 5 and MyEtherWallet write the capital.
        let crypto = json.get("crypto").or(json.get("Crypto"));
        let crypto = crypto.context("it is not a keystore: it has no \"crypto\"")?;
        ensure!(json["version"] == 3, "only keystores of version 3 can be opened");
        check_cipher(crypto)?;
        check_derivation(crypto)?;
        let address = json["address"].as_str().filter(|text| !text.is_empty()).map(str::parse);
        let address = address.transpose().context("its \"address\" is not an address")?;
        Ok(Self { crypto: crypto.clone(), address })
    }

    pub fn open(&self, password: &str) -> Result<Wallet> {
        // The library wants an id, which plays no part in decrypting.
        let id = "00000000-0000-0000-0000-000000000000";
        let mut copy = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
        let contents = json!({"version": 3, "id": id, "crypto": self.crypto});
        copy.write_all(contents.to_string().as_bytes()).context("cannot write a temporary file")?;
        let wallet =
            Wallet::decrypt_keystore(copy.path(), password).map_err(|error| match error {
                LocalSignerError::EthKeystoreError(error)
                    if error.to_string().contains("Mac Mismatch") =>
                {
                    anyhow!("that is not the password")
                }
                error => anyhow!("it is damaged: {error}"),
            })?;
        // The MAC does not cover the IV, so a changed one gives another key without an error.
        if let Some(stated) = self.address.filter(|&stated| stated != wallet.address()) {
            bail!("it is damaged: it says that it holds {stated}, but its key is another's");
        }
        Ok(wallet)
    }
}

fn check_cipher(crypto: &Value) -> Result<()> {
    let cipher = crypto["cipher"].as_str().unwrap_or_default();
    ensure!(
        cipher == "aes-128-ctr",
        "its cipher is {}, and only aes-128-ctr can be opened: export it again from its wallet",
        quoted(cipher)
    );
    let iv = crypto["cipherparams"]["iv"].as_str().and_then(|iv| hex::decode(iv).ok());
    ensure!(iv.is_some_and(|iv| iv.len() == 16), "it is damaged: its \"iv\" is not 16 bytes");
    Ok(())
}

fn check_derivation(crypto: &Value) -> Result<()> {
    let parameters = &crypto["kdfparams"];
    let number = |name: &str| {
        parameters[name]
            .as_u64()
            .with_context(|| format!("it is damaged: it has no number {name:?}"))
    };
    ensure!(number("dklen")? >= 32, "it is damaged: its \"dklen\" is under 32");
    let is_quick = match crypto["kdf"].as_str().unwrap_or_default() {
        "scrypt" if parameters.get("c").is_none() => {
            ensure!(number("n")?.is_power_of_two(), "it is damaged: its \"n\" is no power of two");
            number("n")?.saturating_mul(number("r")?).saturating_mul(number("p")?)
                <= MOST_SCRYPT_WORK
        }
        "pbkdf2" if parameters["prf"] == "hmac-sha256" => number("c")? <= MOST_PBKDF2_ROUNDS,
        _ => bail!("its key comes from neither scrypt nor PBKDF2 with hmac-sha256"),
    };
    ensure!(is_quick, "it asks for over 16 times the work that any wallet needs to open it");
    Ok(())
}
