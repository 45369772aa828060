//! Keystores and password files, as people and other wallets write them.

use std::fs;

use fogbound::chain::Wallet;
use rand::rngs::OsRng;
use serde_json::{Value, json};

use crate::support::{Anvil, Person};

const OPEN: &str = "resume --keystore store --password-file password";

/// Somebody whose key `cast` has put into the file `store`, and that file's JSON.
fn with_keystore(anvil: &Anvil) -> (Person, Value) {
    let person = Person::new(0).on(&anvil.url);
    let folder = person.path("");
    let key = person.wallet.to_bytes().to_string();
    let import =
        ["wallet", "import", "store", "-k", folder.to_str().unwrap(), "--private-key", &key];
    testkit::run("cast", &[&import[..], &["--unsafe-password", "pässword"]].concat()).unwrap();
    fs::write(person.path("password"), "pässword\n").unwrap();
    let mut json: Value = serde_json::from_slice(&fs::read(person.path("store")).unwrap()).unwrap();
    json["address"] = json!(format!("{:x}", person.address()));
    (person, json)
}

#[test]
fn a_keystore_opens_as_its_own_account_however_it_is_spelled() {
    let anvil = Anvil::start();
    let (person, json) = with_keystore(&anvil);
    let text = json.to_string();
    for spelling in [
        format!("\u{feff}{json:#}\r\n"),
        text.replace("\"crypto\"", "\"Crypto\""),
        text.replace(json["id"].as_str().unwrap(), "mine"),
        text.replace("\"id\"", "\"name\""),
        text.replace("\"address\":\"", "\"address\":\"0x"),
    ] {
        fs::write(person.path("store"), spelling).unwrap();
        person.refused(OPEN, &format!("no open match for {}", person.address()));
    }
}

#[test]
fn a_keystore_that_would_be_misread_is_refused_with_the_cause() {
    let anvil = Anvil::start();
    let (person, honest) = with_keystore(&anvil);
    for (pointer, value, cause) in [
        ("/crypto/cipher", json!("aes-128-cbc"), "its cipher is \"aes-128-cbc\""),
        ("/crypto/cipherparams/iv", json!("00".repeat(16)), "its key is another's"),
        ("/address", json!("11".repeat(20)), "its key is another's"),
        ("/crypto/cipherparams/iv", json!("00"), "not 16 bytes"),
        ("/crypto/kdfparams/dklen", json!(16), "under 32"),
        ("/crypto/kdfparams/n", json!(1u64 << 31), "16 times the work"),
        ("/crypto/kdfparams/n", json!(8193), "power of two"),
        ("/crypto/kdf", json!("argon2id"), "neither scrypt nor PBKDF2"),
        ("/version", json!(1), "version 3"),
    ] {
        let mut json = honest.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        fs::write(person.path("store"), json.to_string()).unwrap();
        person.refused(OPEN, cause);
    }
    fs::create_dir(person.path("folder")).unwrap();
    let output = person.command("setup").env("ETH_KEYSTORE", "folder").output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains("\"folder\" is a folder") && !error.contains("fog setup"), "{error}");
}

#[test]
fn no_wallet_is_made_with_an_empty_or_misread_password() {
    let person = Person::new(0);
    let unmarked_utf16: Vec<u8> = "word".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (password, cause) in [
        (&b"p\xe4ssword\r\n"[..], "is not UTF-8"),
        (&unmarked_utf16, "is not UTF-8"),
        (b"", "the password is empty"),
        (b" \r\n", "the password is empty"),
    ] {
        fs::write(person.path("password"), password).unwrap();
        person.refused("setup --keystore store --password-file password", cause);
        assert!(!person.path("store").exists());
    }
}

#[test]
fn a_password_that_is_not_utf_8_opens_only_a_wallet_that_the_first_release_made_with_it() {
    let anvil = Anvil::start();
    let (person, _) = with_keystore(&anvil);
    fs::write(person.path("password"), b"p\xe4ssword").unwrap();
    person.refused(OPEN, "is not UTF-8");

    let key = person.wallet.to_bytes();
    let garbled = "p\u{fffd}ssword";
    Wallet::encrypt_keystore(person.path(""), &mut OsRng, key, garbled, Some("store")).unwrap();
    // The usual keystore opens where nothing can be written, too.
    let output = person.command(OPEN).env("TMPDIR", "missing").output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains(&format!("no open match for {}", person.address())), "{error}");
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let anvil = Anvil::start();
    let (person, _) = with_keystore(&anvil);
    // No machine could hold this, and it takes no room on the disk.
    let huge = |name: &str| fs::File::create(person.path(name)).unwrap().set_len(1 << 40).unwrap();
    fs::create_dir(person.path("keys")).unwrap();
    ["junk", "keys/keys.json"].into_iter().for_each(huge);
    for (command, cause) in [
        ("keys verify keys", "over 64 KiB"),
        ("lobby --deployment junk", "over 64 KiB"),
        ("resume --keystore junk", "over 64 KiB"),
        ("resume --keystore store --password-file junk", "over 64 KiB"),
        ("keys fetch --ptau junk", "not a .ptau file"),
        ("journal import junk", "not an export"),
        ("lasers check junk", "over 64 KiB"),
    ] {
        person.refused(command, cause);
    }
}
