//! The hidden world's JSON forms, journeys and bots, with no protocol behind its rooms.

mod journeys;
mod json;
mod model;
mod races;
