//! The date of a daily puzzle or word.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, UNIX_EPOCH};

use fogbound_core::clock;
use fogbound_core::units::date;
use serde::{Deserialize, Serialize};

const SECONDS_IN_A_DAY: u64 = 24 * 60 * 60;

/// A date in UTC, so that it is the same for everybody. It is written as `2027-03-01`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Day(u64);

/// The error for text that is no date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a date is a year from 1970 on, a month and a day, such as 2027-03-01")]
pub struct NotADay;

impl Day {
    /// The day at this time since 1970, as a [`Clock`](fogbound_core::clock::Clock) gives it.
    pub fn at(time: Duration) -> Self {
        Self(time.as_secs() / SECONDS_IN_A_DAY)
    }

    /// The date by this machine's clock.
    pub fn today() -> Self {
        Self::at(clock::system().now())
    }

    /// The number of days since 1970 began.
    pub fn number(self) -> u64 {
        self.0
    }

    /// The day before, unless this is the first of 1970.
    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// The day after.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Whether it is a Saturday or a Sunday.
    pub fn is_weekend(self) -> bool {
        // 1970 began on a Thursday.
        matches!(self.0 % 7, 2 | 3)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:.10}", date(self.0 * SECONDS_IN_A_DAY))
    }
}

impl FromStr for Day {
    type Err = NotADay;

    fn from_str(text: &str) -> Result<Self, NotADay> {
        // The library would read the time of a longer text, and ignore the rest.
        if text.len() != "2027-03-01".len() || !text.is_ascii() {
            return Err(NotADay);
        }
        let midnight = humantime::parse_rfc3339(&format!("{text}T00:00:00Z")).or(Err(NotADay))?;
        midnight.duration_since(UNIX_EPOCH).map(Self::at).or(Err(NotADay))
    }
}

impl TryFrom<String> for Day {
    type Error = NotADay;

    fn try_from(text: String) -> Result<Self, NotADay> {
        text.parse()
    }
}

impl From<Day> for String {
    fn from(day: Day) -> Self {
        day.to_string()
    }
}
