//! Receives problems over HTTP, from this machine alone.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::problem::SavedProblem;
use crate::base::files::read::LARGEST_DOCUMENT;
use crate::base::text::{escape, phrase};

const LARGEST_HEAD: u64 = 64 << 10;
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// A browser opens connections that it may never use, and those must not hold up the rest.
const CONNECTIONS_AT_ONCE: usize = 8;

/// A request whose sender waits for an answer.
pub struct Delivery {
    pub problem: Result<SavedProblem, Refusal>,
    stream: TcpStream,
}

pub struct Refusal {
    status: &'static str,
    pub reason: String,
}

/// Returns the port that is listened on, and the requests as they come.
pub fn listen(port: u16) -> Result<(u16, Receiver<Delivery>)> {
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => bail!(
            "port {port} is in use; stop the program that has it, or give another port that \
             Competitive Companion sends to, such as --listen={}",
            if port == 10045 { 10043 } else { 10045 }
        ),
        bound => bound.with_context(|| format!("cannot listen on port {port}; give another"))?,
    };
    let (sender, receiver) = mpsc::sync_channel(0);
    for _ in 0..CONNECTIONS_AT_ONCE {
        let (listener, sender) = (listener.try_clone()?, sender.clone());
        std::thread::spawn(move || {
            let streams = listener.incoming().flatten();
            let mut deliveries = streams.flat_map(Delivery::read);
            deliveries.try_for_each(|delivery| sender.send(delivery).ok())
        });
    }
    Ok((listener.local_addr()?.port(), receiver))
}

impl Delivery {
    /// The error is that of a connection that broke off or stayed silent.
    fn read(stream: TcpStream) -> io::Result<Self> {
        stream.set_read_timeout(Some(LONGEST_SILENCE))?;
        let mut reader = BufReader::new(&stream);
        let problem = match body_length(&read_head(&mut reader)?) {
            Ok(length) => {
                let mut body = vec![0; length];
                reader.read_exact(&mut body)?;
                SavedProblem::read(&String::from_utf8_lossy(&body))
                    .map_err(|error| refusal("400 Bad Request", format!("{error:#}")))
            }
            Err(refusal) => Err(refusal),
        };
        Ok(Self { problem, stream })
    }

    /// `is_stored` says whether the problem, if there was one, has been written.
    pub fn answer(mut self, is_stored: bool) {
        let status = match &self.problem {
            Ok(_) if is_stored => "200 OK",
            Ok(_) => "422 Unprocessable Content",
            Err(refusal) => refusal.status,
        };
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        let _ = self.stream.write_all(head.as_bytes());
        // To close with a body unread would reset the connection, and might lose the answer.
        if self.problem.is_err() {
            let _ = self
                .stream
                .set_read_timeout(Some(Duration::from_millis(100)));
            let _ = io::copy(&mut self.stream.take(4 * LARGEST_DOCUMENT), &mut io::sink());
        }
    }
}

fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    let mut bounded = reader.take(LARGEST_HEAD);
    while !head.ends_with(b"\r\n\r\n") && !head.ends_with(b"\n\n") {
        if bounded.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

/// Refuses a request by its head, before any of its body is read.
fn body_length(head: &[u8]) -> Result<usize, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if request.parse(head).is_err() || request.method != Some("POST") {
        return Err(refusal("405 Method Not Allowed", "it is no POST"));
    }
    let values = |name: &'static str| {
        let named = request
            .headers
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| escape::shortened(header.value, 100))
    };
    // Any web page can make a browser post here, and the browser then says which page it was.
    let is_extension = |origin: &String| {
        let scheme = origin.split_once("://").map(|(scheme, _)| scheme);
        scheme.is_some_and(|scheme| scheme.ends_with("-extension"))
    };
    if let Some(origin) = values("origin").find(|origin| !is_extension(origin)) {
        return Err(refusal(
            "403 Forbidden",
            format!("it comes from the web page {origin}"),
        ));
    }
    match values("content-length").next().map(|length| length.parse()) {
        Some(Ok(length @ ..=LARGEST_DOCUMENT)) => Ok(length as usize),
        Some(_) => Err(refusal(
            "413 Content Too Large",
            format!(
                "it is over the limit of {}",
                phrase::mebibytes(LARGEST_DOCUMENT)
            ),
        )),
        None => Err(refusal(
            "411 Length Required",
            "it does not state its length",
        )),
    }
}

fn refusal(status: &'static str, reason: impl Into<String>) -> Refusal {
    Refusal {
        status,
        reason: reason.into(),
    }
}
