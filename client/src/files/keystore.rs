//! Opens a keystore in the Web3 Secret Storage format, version 3.
//!
//! The library that decrypts takes every cipher for AES-CTR, panics on short fields, and reads only
//! the spelling that it writes. So a file is checked here first, and respelled if need be.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use alloy::hex;
use alloy::primitives::Address;
use alloy::signers::local::LocalSignerError;
use anyhow::{Context, Result, anyhow, bail, ensure};
use fogbound_core::chain::Wallet;
use fogbound_core::text::quoted;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use verifier_gen::files;

/// The most bytes of a keystore, which is a hundred times the usual.
const LARGEST_FILE: u64 = 64 << 10;
/// The largest product of scrypt's n, r and p, which is sixteen times geth's. It can take 4 GiB of memory.
const MOST_SCRYPT_WORK: u64 = 1 << 25;
/// The most rounds of PBKDF2, which is sixteen times what common wallets use at most.
const MOST_PBKDF2_ROUNDS: u64 = 1 << 24;

/// A keystore that can be opened, given its password.
pub struct Keystore {
    path: PathBuf,
    /// Whether the library can read the file as it is. Then opening it writes nothing, even on a full disk.
    is_plain: bool,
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
        let id = json["id"].as_str().unwrap_or_default();
        let is_uuid = id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && hex::check(id.replace('-', "")).is_ok();
        let is_plain = is_uuid
            && json.get("crypto").is_some()
            && serde_json::from_slice::<Value>(&file).is_ok();
        Ok(Self { path: path.to_owned(), is_plain, crypto: crypto.clone(), address })
    }

    pub fn open(&self, password: &str) -> Result<Wallet> {
        let copy = (!self.is_plain)
            .then(|| self.respelled())
            .transpose()
            .context("cannot write a temporary file")?;
        let path = copy.as_ref().map_or(&*self.path, NamedTempFile::path);
        let wallet = Wallet::decrypt_keystore(path, password).map_err(|error| match error {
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

    /// A private copy that is still encrypted. The library wants an id, which plays no part in decrypting.
    fn respelled(&self) -> io::Result<NamedTempFile> {
        let id = "00000000-0000-0000-0000-000000000000";
        let mut copy = NamedTempFile::new()?;
        write!(copy, "{}", json!({"version": 3, "id": id, "crypto": self.crypto}))?;
        Ok(copy)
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
