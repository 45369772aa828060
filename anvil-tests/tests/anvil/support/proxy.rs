//! A node whose faults a test chooses.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use alloy::consensus::TxEnvelope;
use alloy::eips::Decodable2718;
use alloy::primitives::{Bytes, U64};
use fogbound::chain::{ChainError, Rpc, Url};
use pollster::FutureExt;
use serde_json::{Value, json};
use tiny_http::{Response, Server};

use super::anvil::{Anvil, connect};

/// What the proxy does with one request.
pub enum Verdict {
    Forward,
    /// Answers with an error, and forwards nothing.
    Refuse(&'static str),
    /// Answers with this error object, and forwards nothing.
    Fail(Value),
    /// Forwards it, but answers with an error.
    LoseReply,
    /// Forwards it with these parameters.
    Rewrite(Value),
    /// Answers with the HTTP status for too many requests.
    Throttle,
    /// Answers as a gateway does that cannot reach its node.
    BadGateway,
    /// Answers with this, and forwards nothing.
    Invent(Value),
}

impl Verdict {
    /// What a node does that gives the logs of ten blocks at most.
    pub fn capped(method: &str, parameters: &Value) -> Self {
        let block =
            |key| serde_json::from_value::<U64>(parameters[0][key].clone()).unwrap().to::<u64>();
        let too_wide = method == "eth_getLogs" && block("toBlock") - block("fromBlock") >= 10;
        if too_wide { Self::Refuse("block range too wide") } else { Self::Forward }
    }

    /// What a node does that has no block above `height`.
    pub fn as_of(height: u64, method: &str, parameters: &Value) -> Self {
        let is_above = |block: &Value| {
            serde_json::from_value::<U64>(block.clone()).is_ok_and(|n| n.to::<u64>() > height)
        };
        let top = json!(U64::from(height));
        match method {
            "eth_getTransactionReceipt" => Self::Invent(Value::Null),
            "eth_getBlockByNumber" if is_above(&parameters[0]) => Self::Invent(Value::Null),
            "eth_getLogs" if is_above(&parameters[0]["toBlock"]) => Self::Invent(json!([])),
            _ if is_above(&parameters[1]) => Self::Refuse("header not found"),
            _ => {
                let text = parameters.to_string().replace("\"pending\"", "\"latest\"");
                Self::Rewrite(text.replace("\"latest\"", &top.to_string()).parse().unwrap())
            }
        }
    }
}

/// The transaction in the parameters of `eth_sendRawTransaction`.
pub fn decode_transaction(parameters: &Value) -> TxEnvelope {
    let raw: Bytes = serde_json::from_value(parameters[0].clone()).unwrap();
    TxEnvelope::decode_2718_exact(&raw).unwrap()
}

type Policy = Box<dyn FnMut(&str, &Value) -> Verdict + Send>;

/// An unreliable node, on loopback in front of an anvil.
pub struct Proxy {
    pub url: Url,
    policy: Arc<Mutex<Policy>>,
    server: Arc<Server>,
}

impl Proxy {
    pub fn before(anvil: &Anvil) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        // Without this, a reply in two writes waits 40 ms for an acknowledgement.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true).unwrap();
        let server = Arc::new(Server::from_listener(listener, None).unwrap());
        let policy: Arc<Mutex<Policy>> = Arc::new(Mutex::new(Box::new(|_, _| Verdict::Forward)));
        let url = format!("http://{}", server.server_addr()).parse().unwrap();
        let proxy = Self { url, policy: policy.clone(), server: server.clone() };
        let node = anvil.chain.clone();
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let Ok(call) = serde_json::from_reader::<_, Value>(request.as_reader()) else {
                    continue;
                };
                let method = call["method"].as_str().unwrap();
                let parameters = &call["params"];
                let verdict = policy.lock().unwrap()(method, parameters);
                if matches!(verdict, Verdict::Throttle | Verdict::BadGateway) {
                    let status = if matches!(verdict, Verdict::Throttle) { 429 } else { 502 };
                    _ = request.respond(Response::empty(status));
                    continue;
                }
                let (key, value) = match answer(&node, method, parameters, verdict) {
                    Ok(result) => ("result", result),
                    Err(error) => ("error", error),
                };
                let reply = json!({"jsonrpc": "2.0", "id": call["id"], key: value});
                _ = request.respond(Response::from_string(reply.to_string()));
            }
        });
        proxy
    }

    pub fn set(&self, policy: impl FnMut(&str, &Value) -> Verdict + Send + 'static) {
        *self.policy.lock().unwrap() = Box::new(policy);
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
        Arc::new(connect(&self.url))
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn answer(node: &Rpc, method: &str, parameters: &Value, verdict: Verdict) -> Result<Value, Value> {
    let refusal = |message: &str| json!({"code": -32000, "message": message});
    let forward = |parameters: &Value| {
        let parameters = if parameters.is_null() { json!([]) } else { parameters.clone() };
        node.request(method, parameters).block_on().map_err(|error| match error {
            ChainError::Reverted(data) => {
                json!({"code": 3, "message": "execution reverted", "data": data})
            }
            error => refusal(&error.to_string()),
        })
    };
    match verdict {
        Verdict::Forward | Verdict::Throttle | Verdict::BadGateway => forward(parameters),
        Verdict::Rewrite(parameters) => forward(&parameters),
        Verdict::Refuse(message) => Err(refusal(message)),
        Verdict::Fail(error) => Err(error),
        Verdict::LoseReply => forward(parameters).and(Err(refusal("the connection was reset"))),
        Verdict::Invent(result) => Ok(result),
    }
}
