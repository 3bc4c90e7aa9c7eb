//! What is said on a server's standard input, which is a socket. The launcher, and the servers
//! in `toolchain/drivers/assets`, all speak it.
//!
//! Before the server starts, its keeper reads a 32-bit length and then JSON for the first [`Launch`].
//!
//! A request is a 32-bit length, sent with the program's three standard descriptors, and then that
//! many bytes. For the launcher they are JSON for a [`Launch`], or nothing for "as before". For any
//! other server they are words that each end in a zero byte: for one that forks the last arguments
//! of the run, and for the JVM, which cannot receive descriptors, the paths of the three.
//!
//! When the program has ended, the server kills its process group and replies with
//! four 64-bit numbers: the wait status (or minus the error that kept it from starting), CPU time
//! in microseconds, peak memory in bytes, and whether the server still has children.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::exec::process::launch::Launch;

const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(3));

pub fn send_first_launch(mut socket: &UnixStream, launch: &Launch) -> io::Result<()> {
    let body = serde_json::to_vec(launch)?;
    socket.write_all(&[&(body.len() as u32).to_ne_bytes(), &body[..]].concat())
}

pub fn receive_first_launch(mut socket: &UnixStream) -> io::Result<Launch> {
    let mut length = [0; 4];
    socket.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok(serde_json::from_slice(&body)?)
}

pub fn send_request(mut socket: &UnixStream, body: &[u8], streams: &[File; 3]) -> io::Result<()> {
    let descriptors = streams.each_ref().map(AsFd::as_fd);
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    let length = (body.len() as u32).to_ne_bytes();
    let data = [IoSlice::new(&length)];
    retry_on_intr(|| sendmsg(socket, &data, &mut control, SendFlags::empty()))?;
    socket.write_all(body)
}

/// Fails when the other side has gone.
pub fn receive_request(mut socket: &UnixStream) -> io::Result<(Option<Launch>, [OwnedFd; 3])> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let mut data = [IoSliceMut::new(&mut length)];
    retry_on_intr(|| recvmsg(socket, &mut data, &mut control, RecvFlags::empty()))?;
    let streams: Vec<_> = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    let streams: [OwnedFd; 3] = streams
        .try_into()
        .map_err(|_| io::ErrorKind::UnexpectedEof)?;
    streams
        .iter()
        .try_for_each(|stream| fcntl_setfd(stream, FdFlags::CLOEXEC))?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((
        (!body.is_empty())
            .then(|| serde_json::from_slice(&body))
            .transpose()?,
        streams,
    ))
}

#[derive(Default)]
pub struct Reply {
    /// The wait status, or minus the error that kept the program from starting.
    pub status: i64,
    pub cpu_microseconds: i64,
    pub peak_memory: i64,
    pub has_survivors: bool,
}

pub fn send_reply(mut socket: &UnixStream, reply: &Reply) -> io::Result<()> {
    let numbers = [
        reply.status,
        reply.cpu_microseconds,
        reply.peak_memory,
        reply.has_survivors.into(),
    ];
    socket.write_all(numbers.map(i64::to_ne_bytes).as_flattened())
}

pub fn receive_reply(mut socket: &UnixStream) -> io::Result<Reply> {
    let mut numbers = [[0; 8]; 4];
    socket.read_exact(numbers.as_flattened_mut())?;
    let [status, cpu_microseconds, peak_memory, survivors] = numbers.map(i64::from_ne_bytes);
    Ok(Reply {
        status,
        cpu_microseconds,
        peak_memory,
        has_survivors: survivors != 0,
    })
}
