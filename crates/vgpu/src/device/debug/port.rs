//! Where debuggers reach the device, and which of them may.

use std::io;
use std::os::fd::OwnedFd;

use crate::debug::message::Message;
use crate::debug::process;
use crate::debug::socket::Socket;
use crate::host::attention;

/// What a debugger needs to connect.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub device: u32,
    pub name: [u8; 5],
}

/// Names a connection. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller(u64);

pub enum Arrival {
    Request(Message, Option<OwnedFd>),
    Gone,
}

#[derive(Debug)]
pub struct Port {
    pub address: Address,
    application: u32,
    listener: Socket,
    /// The oldest first, so that one debugger's death is seen before the next one's request.
    connections: Vec<(Caller, Socket)>,
    accepted: u64,
}

impl Port {
    pub fn open(application: u32) -> io::Result<Self> {
        if !attention::is_available() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let listener = Socket::listen(b"")?;
        attention::watch(listener.fd())?;
        let address = Address { device: std::process::id(), name: listener.picked_name()? };
        Ok(Self { address, application, listener, connections: Vec::new(), accepted: 0 })
    }

    /// Nothing is read from anybody but the application and its tracer.
    pub fn admit(&mut self) {
        while let Ok(socket) = self.listener.accept() {
            let may =
                |peer| peer == self.application || process::tracing_process(self.application) == Some(peer);
            if socket.peer().is_some_and(may) && attention::watch(socket.fd()).is_ok() {
                self.accepted += 1;
                self.connections.push((Caller(self.accepted), socket));
            }
        }
    }

    pub fn next_arrival(&mut self) -> Option<(Caller, Arrival)> {
        let mut connections = self.connections.iter();
        let (caller, outcome) =
            connections.find_map(|(caller, socket)| Some((*caller, socket.receive().transpose()?)))?;
        if outcome.is_err() {
            self.connections.retain(|(other, _)| *other != caller);
        }
        Some((caller, outcome.map_or(Arrival::Gone, |(message, file)| Arrival::Request(message, file))))
    }

    /// A caller that can't be reached has died, which [`Self::next_arrival`] will tell.
    pub fn send(&self, to: Caller, message: &Message) {
        if let Some((_, socket)) = self.connections.iter().find(|(caller, _)| *caller == to) {
            let _ = socket.send(message, None);
        }
    }
}
