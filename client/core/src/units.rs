//! Amounts, times and addresses, as people write them.

use std::borrow::Cow;
use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use alloy::primitives::aliases::U96;
use alloy::primitives::utils::format_ether;
use alloy::primitives::{Address, U256};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An amount of money. It is shown in ether. In JSON it is wei in a string of digits, since many
/// readers would round so large a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wei(pub U256);

impl fmt::Display for Wei {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&ether(self.0))
    }
}

impl Serialize for Wei {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Wei {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let amount = parse_amount(&String::deserialize(deserializer)?);
        amount.map(|amount| Self(amount.to())).map_err(de::Error::custom)
    }
}

impl JsonSchema for Wei {
    fn schema_name() -> Cow<'static, str> {
        "Wei".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "Wei, in decimal digits.", "type": "string", "pattern": "^[0-9]+$"})
    }
}

/// Reads an address. Mixed case is a checksum (EIP-55), so a typing slip in it is caught.
pub fn parse_address(text: &str) -> Result<Address, &'static str> {
    let address: Address = text.parse().map_err(|_| "an address is 0x and 40 hex digits")?;
    let digits = text.trim_start_matches("0x");
    let unchecked = digits == digits.to_lowercase() || digits == digits.to_uppercase();
    let intact = unchecked || address.to_string().ends_with(digits);
    intact.then_some(address).ok_or("the address's checksum is wrong: copy it again")
}

/// Reads `0.01ether`, `5 gwei` or `100wei`. As in Foundry, a bare whole number is wei.
pub fn parse_amount(text: &str) -> Result<U96, String> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (whole, fraction) = number.trim_end().split_once('.').unwrap_or((number.trim_end(), ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err("write a number and a unit, such as 0.01ether".into());
    }
    let decimals: usize = match &text[number.len()..] {
        "ether" | "eth" => 18,
        "gwei" => 9,
        "" if !fraction.is_empty() => return Err(format!("add a unit, such as {text}ether")),
        "wei" | "" => 0,
        _ => return Err("the unit must be ether, gwei or wei".into()),
    };
    // alloy's parser would drop the excess digits silently.
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > decimals {
        return Err("that is not a whole number of wei".into());
    }
    U96::from_str_radix(&format!("0{whole}{fraction:0<decimals$}"), 10)
        .map_err(|_| format!("the most that the Arena takes is {}", ether(U256::from(U96::MAX))))
}

/// Reads a time such as `90s` or `1h 30m`, as seconds.
pub fn parse_clock(text: &str) -> Result<u32, String> {
    let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    let seconds = u32::try_from(time.as_secs()).map_err(|_| "the clock is too long")?;
    if seconds == 0 || time.subsec_nanos() != 0 {
        return Err("the clock must be a whole number of seconds, and at least 1s".into());
    }
    Ok(seconds)
}

/// Reads a bot's pause, such as `700ms` or `0`.
pub fn parse_pace(text: &str) -> Result<Duration, String> {
    let pace = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    (pace <= Duration::from_secs(60)).then_some(pace).ok_or("a bot waits a minute at most".into())
}

/// Wei as exact ether, such as `0.011 ETH`.
pub fn ether(wei: U256) -> String {
    format!("{} ETH", format_ether(wei).trim_end_matches('0').trim_end_matches('.'))
}

/// Wei as ether with four significant digits or three decimals, such as `9.998 ETH`. It is rounded
/// down, so that a balance never looks larger than it is.
pub fn short_ether(wei: U256) -> String {
    let dropped = wei.checked_log10().unwrap_or(0).saturating_sub(3).min(15);
    ether(wei - wei % U256::from(10).pow(U256::from(dropped)))
}

/// A count with its noun, such as `1 proof` or `1,200 proofs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
}

/// A price of gas, such as `1.5 gwei`.
pub fn gwei(wei: U256) -> String {
    ether(round_up(wei).saturating_mul(U256::from(1_000_000_000))).replace("ETH", "gwei")
}

/// The next amount with two significant digits.
pub fn round_up(amount: U256) -> U256 {
    let unit =
        U256::from(10).pow(U256::from(amount.checked_log10().unwrap_or(0).saturating_sub(1)));
    amount.div_ceil(unit).saturating_mul(unit)
}

/// Seconds, such as `9m 41s`.
pub fn span(seconds: u64) -> String {
    humantime::format_duration(Duration::from_secs(seconds)).to_string()
}

/// A Unix time, such as `2027-03-01 18:30:00 UTC`.
pub fn date(time: u64) -> String {
    const END_OF_9999: u64 = 253_402_300_799;
    let time =
        humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(time.min(END_OF_9999)));
    time.to_string().replace('T', " ").replace('Z', " UTC")
}

/// A time as a clock shows it, such as `9:41` or `1:00:00`.
pub fn clock_face(time: Duration) -> String {
    let seconds = time.as_millis().div_ceil(1000);
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A count with thousands separators.
pub fn thousands(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_exact_or_refused() {
        for (text, wei) in [
            ("0.01ether", 10u64.pow(16)),
            (" .5 ETH ", 5 * 10u64.pow(17)),
            ("1.50gwei", 1_500_000_000),
            ("7", 7),
            ("0", 0),
        ] {
            assert_eq!(parse_amount(text), Ok(U96::from(wei)), "{text}");
        }
        for (text, cause) in [
            ("0.01", "add a unit"),
            ("0,01ether", "a number and a unit"),
            ("-1ether", "a number and a unit"),
            ("ether", "a number and a unit"),
            ("1btc", "ether, gwei or wei"),
            ("1.5wei", "whole number of wei"),
            ("80000000000ether", "the most"),
        ] {
            assert!(parse_amount(text).unwrap_err().contains(cause), "{text}");
        }
        assert_eq!(ether(U256::ZERO), "0 ETH");
        assert_eq!(ether(U256::from(parse_amount("100ether").unwrap())), "100 ETH");
    }

    #[test]
    fn a_short_amount_is_never_more_than_the_exact_one() {
        for (exact, short) in [
            ("9999.998765432109876543ether", "9999.998 ETH"),
            ("0.012349999999999999ether", "0.01234 ETH"),
            ("0.01ether", "0.01 ETH"),
            ("7wei", "0.000000000000000007 ETH"),
            ("0", "0 ETH"),
        ] {
            assert_eq!(short_ether(U256::from(parse_amount(exact).unwrap())), short);
        }
        assert_eq!([1, 1200].map(|count| counted(count, "proof")), ["1 proof", "1,200 proofs"]);
    }

    #[test]
    fn clocks_are_whole_seconds() {
        assert_eq!(parse_clock("1h 30m"), Ok(5400));
        for text in ["0s", "10", "1500ms", "200years", "soon"] {
            assert!(parse_clock(text).is_err(), "{text}");
        }
    }
}
