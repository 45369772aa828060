use std::sync::{Arc, Mutex};
use std::thread;

use fogbound::chain::{Rpc, Url};
use serde_json::{Value, json};
use tiny_http::{Response, Server};

use super::Anvil;

/// What the proxy does with one request.
pub enum Verdict {
    Forward,
    /// Answers with an error, and forwards nothing.
    Refuse(&'static str),
    /// Forwards it, but answers with an error.
    LoseReply,
    /// Answers with this, and forwards nothing.
    Invent(Value),
}

type Judge = Box<dyn FnMut(&str, &Value) -> Verdict + Send>;

/// An unreliable node, on loopback in front of an anvil.
pub struct Proxy {
    pub url: Url,
    judge: Arc<Mutex<Judge>>,
    server: Arc<Server>,
}

impl Proxy {
    pub fn before(anvil: &Anvil) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let judge: Arc<Mutex<Judge>> = Arc::new(Mutex::new(Box::new(|_, _| Verdict::Forward)));
        let url = format!("http://{}", server.server_addr()).parse().unwrap();
        let proxy = Self { url, judge: judge.clone(), server: server.clone() };
        let node = anvil.chain.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let call: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let (method, parameters) = (call["method"].as_str().unwrap(), &call["params"]);
                let verdict = judge.lock().unwrap()(method, parameters);
                let (key, value) = match answer(&node, method, parameters, verdict) {
                    Ok(result) => ("result", result),
                    Err(message) => ("error", json!({"code": -32000, "message": message})),
                };
                let reply = json!({"jsonrpc": "2.0", "id": call["id"], key: value});
                _ = request.respond(Response::from_string(reply.to_string()));
            }
        });
        proxy
    }

    pub fn set(&self, judge: impl FnMut(&str, &Value) -> Verdict + Send + 'static) {
        *self.judge.lock().unwrap() = Box::new(judge);
    }

    /// Spoils the next request of one method.
    pub fn once(
        &self,
        spoiled: &'static str,
        spoil: impl FnOnce(&Value) -> Verdict + Send + 'static,
    ) {
        let mut spoil = Some(spoil);
        self.set(move |method, parameters| match spoil.take_if(|_| method == spoiled) {
            Some(spoil) => spoil(parameters),
            None => Verdict::Forward,
        });
    }

    pub fn chain(&self) -> Arc<Rpc> {
        Arc::new(Rpc::connect(self.url.clone()).unwrap())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(node: &Rpc, method: &str, parameters: &Value, verdict: Verdict) -> Result<Value, String> {
    let parameters = if parameters.is_null() { json!([]) } else { parameters.clone() };
    let forward = || node.request(method, parameters).map_err(|error| error.to_string());
    match verdict {
        Verdict::Forward => forward(),
        Verdict::Refuse(message) => Err(message.to_owned()),
        Verdict::LoseReply => forward().and(Err("the connection was reset".to_owned())),
        Verdict::Invent(result) => Ok(result),
    }
}
