//! The relay's database, and what it makes of HTTP, against servers that these tests start on loopback.

mod client;
mod database;
mod http;
mod notices;
mod parcels;
mod site;
