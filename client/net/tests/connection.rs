//! Requests to a node that is slow, or that limits its rate.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use fogbound_core::chain::ChainError;
use fogbound_core::clock;
use fogbound_net::Rpc;
use testkit::ManualClock;

/// Reads one HTTP request, and answers that there have been too many.
fn refuse(mut stream: TcpStream, body: &str) {
    let mut request = BufReader::new(&stream);
    let headers: Vec<String> =
        (&mut request).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = headers.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    request.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
    let head = "HTTP/1.1 429 Too Many Requests\r\nconnection: close";
    write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
}

#[test]
fn a_rate_limit_is_tried_six_times_with_doubling_pauses_and_then_reported_without_the_key() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let (arrivals, arrived) = mpsc::channel();
    thread::spawn(move || {
        for stream in listener.incoming() {
            arrivals.send(Instant::now()).unwrap();
            refuse(stream.unwrap(), "slow down, secret-key");
        }
    });
    let url = format!("{origin}/v2/secret-key").parse().unwrap();
    let error = pollster::block_on(Rpc::connect(url, clock::system())).err().unwrap();
    let message = format!("the node at {origin} failed: HTTP error 429 with body: slow down, ***");
    assert_eq!(error, ChainError::Node(message));

    let times: Vec<Instant> = arrived.try_iter().collect();
    assert_eq!(times.len(), 6);
    for (pair, pause) in times.windows(2).zip([250, 500, 1000, 2000, 4000]) {
        assert!(pair[1] - pair[0] >= Duration::from_millis(pause));
    }
}

#[test]
fn a_websocket_that_never_opens_times_out() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("ws://{}", listener.local_addr().unwrap());
    let clock = ManualClock::at(0);
    let connecting = Rpc::connect(origin.parse().unwrap(), clock.clone());
    let waiting = async { clock.advance(Duration::from_secs(10)) };
    let (outcome, ()) = pollster::block_on(futures_util::future::join(connecting, waiting));
    let message = format!("the node at {origin} failed: it did not answer in time");
    assert_eq!(outcome.err(), Some(ChainError::Node(message)));
}
