//! The few calls of the origin's private file system that SQLite does not make itself.

use std::time::Duration;

use fogbound_core::clock;
use js_sys::{Error as Exception, JSON};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

/// The folder that holds all files.
pub const ROOT: &str = "fogbound";
/// How long a worker that has been ended may take to let go of its files. Chromium takes up to two seconds.
const LETTING_GO: Duration = Duration::from_secs(6);
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(30);

#[wasm_bindgen]
extern "C" {
    type Directory;
    type File;
    type OpenFile;

    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"], js_name = getDirectory)]
    async fn origin_directory() -> Result<Directory, JsValue>;
    #[wasm_bindgen(catch, method, js_name = getDirectoryHandle)]
    async fn directory(
        this: &Directory,
        name: &str,
        options: &JsValue,
    ) -> Result<Directory, JsValue>;
    #[wasm_bindgen(catch, method, js_name = getFileHandle)]
    async fn file(this: &Directory, name: &str, options: &JsValue) -> Result<File, JsValue>;
    #[wasm_bindgen(catch, method, js_name = removeEntry)]
    async fn remove(this: &Directory, name: &str, options: &JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method, js_name = createSyncAccessHandle)]
    async fn open(this: &File) -> Result<OpenFile, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn truncate(this: &OpenFile, bytes: u32) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    fn write(this: &OpenFile, bytes: &[u8], options: &JsValue) -> Result<f64, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &OpenFile);
}

/// Why nothing can be stored.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    #[error("this window lets the page store no files ({0})")]
    Refused(String),
    #[error("the browser has too little room left to store the match")]
    Full,
    #[error("another tab still has the stored matches open")]
    Busy,
    #[error("this browser holds no such match")]
    UnknownMatch,
}

impl From<JsValue> for StorageError {
    fn from(exception: JsValue) -> Self {
        let name = Exception::from(exception).name().as_string().unwrap_or_default();
        match &*name {
            "QuotaExceededError" => Self::Full,
            // Safari has the second name for a file that is open elsewhere.
            "NoModificationAllowedError" | "InvalidStateError" => Self::Busy,
            _ => Self::Refused(name),
        }
    }
}

/// The sole right to some stored files. The browser gives it to one worker at a time, so two tabs can never
/// both sign for a seat.
pub struct Guard {
    root: Directory,
    file: OpenFile,
}

impl Guard {
    /// Takes the right that the file with this name stands for. It waits a moment if another worker is about to
    /// give that up.
    pub async fn take(name: &str) -> Result<Self, StorageError> {
        let create = option("create")?;
        let root = origin_directory().await?.directory(ROOT, &create).await?;
        let guard = root.file(name, &create).await?;
        let file = once_free(async || Ok(guard.open().await?)).await?;
        Ok(Self { root, file })
    }

    /// Fails unless the files can grow by so many bytes.
    pub fn check_room(&self, bytes: u32) -> Result<(), StorageError> {
        // Chromium's private windows let a file be made longer than their room, and then write less than asked.
        let at_the_end = JSON::parse(&format!(r#"{{"at": {bytes}}}"#))?;
        let written = self.file.write(&[0], &at_the_end);
        self.file.truncate(0)?;
        if written? == 1.0 { Ok(()) } else { Err(StorageError::Full) }
    }

    /// Removes a folder within another, with all that it holds. Both are made first if they are missing.
    pub async fn remove(&self, parent: &str, name: &str) -> Result<(), StorageError> {
        let create = option("create")?;
        let parent = self.root.directory(parent, &create).await?;
        parent.directory(name, &create).await?;
        Ok(parent.remove(name, &option("recursive")?).await?)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.file.close();
    }
}

/// Opens files, and tries again while a worker that has been ended still holds them.
pub async fn once_free<T>(
    open: impl AsyncFn() -> Result<T, StorageError>,
) -> Result<T, StorageError> {
    let clock = clock::system();
    let give_up_at = clock.uptime() + LETTING_GO;
    loop {
        match open().await {
            Err(StorageError::Busy) if clock.uptime() < give_up_at => {
                clock.sleep(ASK_AGAIN_AFTER).await
            }
            outcome => return outcome,
        }
    }
}

/// The options of a call, with this one turned on.
fn option(name: &str) -> Result<JsValue, JsValue> {
    JSON::parse(&format!(r#"{{"{name}": true}}"#))
}
