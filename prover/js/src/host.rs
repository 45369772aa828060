//! What JavaScript lends to a call: its arguments as bytes, randomness, and a place for the answer.
//!
//! `lib/instance.ts` is the other side. wasm-bindgen is not used, because its glue holds a single
//! instance. With one for each key, freeing a key gives its memory back.

use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The length of an argument. A key can be larger than a `usize` counts.
    safe fn argument_length(argument: u32) -> f64;
    /// Copies `length` bytes of an argument, from `offset` on.
    fn copy_argument(argument: u32, offset: f64, target: *mut u8, length: usize);
    fn fill_with_randomness(target: *mut u8, length: usize);
    /// Takes the call's answer, which is JSON.
    fn take_answer(answer: *const u8, length: usize);
}

getrandom::register_custom_getrandom!(fill);

fn fill(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    // SAFETY: the host writes only within the slice. If it has no randomness, it throws.
    unsafe { fill_with_randomness(bytes.as_mut_ptr(), bytes.len()) };
    Ok(())
}

/// Runs a call, and answers with `{"value": …}` or `{"error": "…"}`.
pub fn answer(call: impl FnOnce() -> Result<Value>) {
    std::panic::set_hook(Box::new(|panic| send(&json!({ "error": panic.to_string() }))));
    send(&match call() {
        Ok(value) => json!({ "value": value }),
        Err(error) => json!({ "error": format!("{error:#}") }),
    });
}

fn send(answer: &Value) {
    let text = answer.to_string();
    // SAFETY: the host only reads the text.
    unsafe { take_answer(text.as_ptr(), text.len()) };
}

/// One argument of the call, as a file. Its bytes stay in JavaScript until they are read.
pub struct Argument {
    number: u32,
    length: u64,
    position: u64,
}

impl Argument {
    pub fn open(number: u32) -> Self {
        Self { number, length: argument_length(number) as u64, position: 0 }
    }

    /// Reads all bytes, unless there are more than `limit`.
    pub fn load(mut self, limit: u64) -> Result<Vec<u8>> {
        ensure!(self.length <= limit, "it has {} bytes, and the limit is {limit}", self.length);
        let mut bytes = vec![0; self.length as usize];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Argument {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.length.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        // SAFETY: the host writes only the first `length` bytes of the buffer.
        unsafe { copy_argument(self.number, self.position as f64, buffer.as_mut_ptr(), length) };
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Argument {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
