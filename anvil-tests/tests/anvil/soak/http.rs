//! Just enough HTTP for JSON-RPC on loopback. Unlike a library's server, this one can hang up on a request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use fogbound::chain::Url;
use serde_json::{Value, json};

/// The result of a request, or its error object.
pub type Answer = Result<Value, Value>;

/// What a server does with a request.
pub enum Reply {
    Answer(Answer),
    BadGateway,
    HangUp,
}

/// The answer of a node that refuses a request.
pub fn refusal(message: &str) -> Answer {
    Err(json!({"code": -32000, "message": message}))
}

/// One end of a connection that is kept alive.
pub struct Wire(BufReader<TcpStream>);

impl Wire {
    pub fn to(url: &Url) -> Self {
        Self::over(TcpStream::connect(url.socket_addrs(|| None).unwrap()[0]).unwrap())
    }

    fn over(stream: TcpStream) -> Self {
        _ = stream.set_nodelay(true);
        Self(BufReader::new(stream))
    }

    pub fn ask(&mut self, method: &str, parameters: &Value) -> Answer {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters});
        self.write("POST / HTTP/1.1\r\nhost: localhost", &call.to_string());
        let mut reply = self.read().expect("anvil has hung up");
        if reply["error"].is_null() {
            Ok(reply["result"].take())
        } else {
            Err(reply["error"].take())
        }
    }

    fn write(&mut self, start: &str, body: &str) {
        let headers = format!("content-type: application/json\r\ncontent-length: {}", body.len());
        _ = self.0.get_mut().write_all(format!("{start}\r\n{headers}\r\n\r\n{body}").as_bytes());
    }

    /// The body of the next message, unless the connection ends.
    fn read(&mut self) -> Option<Value> {
        let mut length = 0;
        loop {
            let line = (&mut self.0).lines().next()?.ok()?.to_lowercase();
            if line.is_empty() {
                break;
            }
            if let Some(number) = line.strip_prefix("content-length: ") {
                length = number.parse().ok()?;
            }
        }
        let mut body = vec![0; length];
        self.0.read_exact(&mut body).ok()?;
        serde_json::from_slice(&body).ok()
    }

    fn serve(mut self, reply_to: &impl Fn(&str, &Value) -> Reply) {
        while let Some(call) = self.read() {
            let parameters = call.get("params").filter(|given| !given.is_null());
            let method = call["method"].as_str().unwrap();
            let (key, value) = match reply_to(method, parameters.unwrap_or(&json!([]))) {
                Reply::Answer(Ok(result)) => ("result", result),
                Reply::Answer(Err(error)) => ("error", error),
                Reply::BadGateway => {
                    self.write("HTTP/1.1 502 Bad Gateway", "");
                    continue;
                }
                Reply::HangUp => return,
            };
            let reply = json!({"jsonrpc": "2.0", "id": call["id"], key: value});
            self.write("HTTP/1.1 200 OK", &reply.to_string());
        }
    }
}

/// A server on a free port, which takes no more connections once this is dropped.
pub struct Server {
    address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
}

impl Server {
    pub fn start(reply_to: impl Fn(&str, &Value) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: listener.local_addr().unwrap(), is_stopped: Arc::default() };
        let is_stopped = server.is_stopped.clone();
        let reply_to = Arc::new(reply_to);
        thread::spawn(move || {
            let streams = listener.incoming().take_while(|_| !is_stopped.load(Ordering::SeqCst));
            for stream in streams.flatten() {
                let reply_to = reply_to.clone();
                thread::spawn(move || Wire::over(stream).serve(&*reply_to));
            }
        });
        server
    }

    pub fn url(&self) -> Url {
        format!("http://{}", self.address).parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // This wakes the thread that listens.
        _ = TcpStream::connect(self.address);
    }
}
