//! The account that plays in a wallet's place: its key, and its file.

use std::collections::BTreeSet;

use alloy::primitives::{Address, Signature, U256, address, uint};
use alloy::signers::SignerSync;
use fogbound::chain::{Url, Wallet, development_wallet};
use fogbound::play_account::{AccountFileError, KeyRequest, PlayAccount};
use testkit::fuzz;

const SEPOLIA: u64 = 11_155_111;
const CURVE_ORDER: U256 =
    uint!(0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141_U256);

fn site() -> Url {
    "https://games.example:8443/fogbound/?a=1#/stakes".parse().unwrap()
}

fn request<'a>(site: &'a Url, wallet: &Wallet, chain_id: u64) -> KeyRequest<'a> {
    KeyRequest { site, wallet: wallet.address(), chain_id }
}

fn sign(wallet: &Wallet, request: &KeyRequest) -> Signature {
    wallet.sign_message_sync(request.message().as_bytes()).unwrap()
}

fn account_of(site: &Url, wallet: &Wallet, chain_id: u64) -> PlayAccount {
    let request = request(site, wallet, chain_id);
    request.derive(&sign(wallet, &request).as_bytes()).unwrap()
}

/// A visitor's money is at this address, so neither the text nor the derivation may ever change.
#[test]
fn the_message_and_the_account_that_it_gives_are_pinned() {
    let (site, wallet) = (site(), development_wallet(0));
    assert_eq!(
        request(&site, &wallet, SEPOLIA).message(),
        "games.example:8443 wants you to sign in with your Ethereum account:
0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266

This signature is the key to your Fogbound play account, and to all that it holds. Sign it only at games.example:8443.

URI: https://games.example:8443
Version: 1
Chain ID: 11155111
Nonce: fogboundplay1
Issued At: 2027-01-01T00:00:00Z"
    );
    assert_eq!(
        account_of(&site, &wallet, SEPOLIA).address(),
        address!("0xf0488c831b0F2FdBb494687D14E1513fCE59cA22")
    );
}

#[test]
fn each_site_wallet_and_chain_has_an_account_of_its_own() {
    let sites =
        ["https://a.example", "http://a.example", "https://a.example:444", "https://b.example"];
    let mut accounts: BTreeSet<Address> = BTreeSet::new();
    for site in sites.map(|site| site.parse().unwrap()) {
        for (wallet, chain_id) in [(0, SEPOLIA), (1, SEPOLIA), (0, 1)] {
            assert!(
                accounts.insert(account_of(&site, &development_wallet(wallet), chain_id).address())
            );
        }
    }
}

#[test]
fn every_way_to_write_a_signature_gives_the_same_account() {
    let site = site();
    for wallet in (0..20).map(development_wallet) {
        let request = request(&site, &wallet, SEPOLIA);
        let signature = sign(&wallet, &request);
        let mirrored = Signature::new(signature.r(), CURVE_ORDER - signature.s(), !signature.v());
        for written in [signature.as_rsy(), mirrored.as_bytes(), mirrored.as_rsy()] {
            assert_eq!(request.derive(&written), Some(account_of(&site, &wallet, SEPOLIA)));
        }
    }
}

#[test]
fn what_is_not_the_wallets_signature_of_this_message_gives_no_account() {
    let (site, wallet) = (site(), development_wallet(0));
    let own = request(&site, &wallet, SEPOLIA);
    let phishing = "https://games.example.evil.test".parse().unwrap();
    let real = sign(&wallet, &own).as_bytes();
    for (what, signature) in [
        ("nothing, as some contract wallets give", Vec::new()),
        ("zeros", vec![0; 65]),
        ("a contract's longer signature", [&real[..], &[0; 32]].concat()),
        ("another key's", sign(&development_wallet(1), &own).as_bytes().to_vec()),
        (
            "another site's",
            sign(&wallet, &request(&phishing, &wallet, SEPOLIA)).as_bytes().to_vec(),
        ),
        ("another chain's", sign(&wallet, &request(&site, &wallet, 1)).as_bytes().to_vec()),
    ] {
        assert_eq!(own.derive(&signature), None, "{what}");
    }
}

#[test]
fn a_file_gives_its_account_back_or_says_what_is_wrong() {
    let account = PlayAccount::random(development_wallet(0).address(), SEPOLIA);
    let file = account.to_file();
    assert_eq!(PlayAccount::from_file(&file.replace('\n', "\r\n")).as_ref(), Ok(&account));

    let other_key = development_wallet(1).to_bytes().to_string();
    for (changed, error) in [
        (file.replace("\"format\": 1", "\"format\": 2"), AccountFileError::Newer),
        (file.replace(&account.key.to_bytes().to_string(), &other_key), AccountFileError::OtherKey),
        (file.replace("0xf39Fd6e5", "0xf39Fd6e6"), AccountFileError::BadWallet),
        (file.replace("11155111", "\"Sepolia\""), AccountFileError::BadLine(3)),
        (file.clone() + &" ".repeat(5000), AccountFileError::Malformed),
        (String::new(), AccountFileError::BadLine(1)),
    ] {
        assert_eq!(PlayAccount::from_file(&changed), Err(error));
    }
}

/// No damage may give another key, or send the money to another wallet.
pub fn fuzz_files(cases: u64) {
    let account = account_of(&site(), &development_wallet(0), SEPOLIA);
    fuzz::run("play accounts", cases, &[account.to_file().into_bytes()], |file| {
        let Ok(read) = PlayAccount::from_file(&String::from_utf8_lossy(file)) else { return false };
        assert_eq!((read.wallet, &read.key), (account.wallet, &account.key));
        true
    });
}
