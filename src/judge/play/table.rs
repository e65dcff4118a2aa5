//! The two programs of a dialogue, and the channels between them.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::relay::Channel;
use super::transcript::{Speaker, Transcript};
use crate::diagnostic::{Diagnostic, Result};
use crate::process::{Finished, Running, Usage};

/// A dialogue of this many turns spends real time on passing messages.
const MANY_TURNS: u64 = 1000;

/// One of the two programs.
pub struct Side<'a> {
    running: Option<Running<'a>>,
    end: Option<Finished>,
}

impl<'a> Side<'a> {
    pub fn new(running: Running<'a>) -> Self {
        Self { running: Some(running), end: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Waits for its end, or with `stop` brings that about.
    pub fn finish(&mut self, stop: bool) -> Result<Usage> {
        if let Some(running) = self.running.take() {
            self.end = Some(if stop { running.stop()? } else { running.wait()? });
        }
        self.end.as_ref().map(|end| end.usage).ok_or_else(Diagnostic::interrupted)
    }

    pub fn into_end(self) -> Result<Finished> {
        self.end.ok_or_else(Diagnostic::interrupted)
    }
}

/// What the interactor finds after the solution's last byte.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    NotYet,
    EndOfInput,
    /// Since when, and how much the interactor then had yet to read.
    NudgeDue {
        since: Instant,
        unread: u64,
    },
    Nudged,
}

/// Both directions of the dialogue.
pub struct Table {
    /// From the solution.
    pub asks: Channel,
    /// From the interactor.
    pub tells: Channel,
    ending: Ending,
    /// When the interactor's output ended.
    silent_since: Option<Instant>,
    pub transcript: Transcript,
}

impl Table {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            asks: Channel::new(Speaker::Solution)?,
            tells: Channel::new(Speaker::Interactor)?,
            ending: Ending::NotYet,
            silent_since: None,
            transcript: Transcript::default(),
        })
    }

    /// Waits a little for something to happen, passes on what was said, and tells who has ended.
    pub fn carry(&mut self, sides: [&Side<'_>; 2]) -> io::Result<[bool; 2]> {
        let running = sides.map(|side| side.running.as_ref());
        let ends = running.map(|running| running.map(|fd| PollFd::new(fd, PollFlags::IN)));
        let interests = [ends, self.asks.interests(), self.tells.interests()];
        let present = interests.each_ref().map(|pair| pair.each_ref().map(Option::is_some));
        let mut polled: Vec<_> = interests.into_iter().flatten().flatten().collect();
        // No event tells that a pipe has been emptied.
        let patience = match self.ending {
            _ if running.iter().all(Option::is_none) => 0,
            Ending::NudgeDue { .. } | Ending::Nudged => 1,
            Ending::NotYet | Ending::EndOfInput => 50,
        };
        let timeout = Timespec { tv_sec: 0, tv_nsec: patience * 1_000_000 };
        match rustix::event::poll(&mut polled, Some(&timeout)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let mut events = polled.iter().map(|fd| !fd.revents().is_empty());
        let [ended, asks, tells] =
            present.map(|pair| pair.map(|present| present && events.next() == Some(true)));
        for (channel, ready) in [(&mut self.asks, asks), (&mut self.tells, tells)] {
            if ready.contains(&true) || channel.unheard {
                channel.carry(&mut self.transcript)?;
            }
        }
        // An interactor that rejects also closes its output. The solution is then stopped, so a
        // moment's delay spares the report its complaint about the end of input.
        if self.tells.is_spent() {
            let since = *self.silent_since.get_or_insert_with(Instant::now);
            if self.asks.unheard || since.elapsed() > Duration::from_millis(40) {
                self.tells.close_if_spent();
            }
        }
        match self.ending {
            Ending::EndOfInput => self.asks.close_if_spent(),
            // Sent any sooner, the byte could be read along with the solution's own.
            Ending::NudgeDue { .. } if self.asks.is_spent() && self.asks.unread()? == 0 => {
                self.tells.carry(&mut self.transcript)?;
                self.asks.nudge()?;
                self.transcript.is_closed = true;
                self.ending = Ending::Nudged;
            }
            _ => {}
        }
        Ok(ended)
    }

    /// The solution has ended.
    pub fn hear_out(&mut self, succeeded: bool) -> io::Result<()> {
        self.asks.release();
        self.tells.unheard = true;
        let nudge = Ending::NudgeDue { since: Instant::now(), unread: self.asks.unread()? };
        self.ending = if succeeded { Ending::EndOfInput } else { nudge };
        Ok(())
    }

    /// Whether the interactor has read past the end of a failed solution's output, or is still
    /// working through a flood of it after `patience`.
    pub fn wants_more(&self, patience: Duration) -> io::Result<bool> {
        Ok(match self.ending {
            Ending::Nudged => self.asks.unread()? == 0,
            Ending::NudgeDue { since, unread } if since.elapsed() > patience => {
                (1..unread).contains(&self.asks.unread()?)
            }
            _ => false,
        })
    }

    /// Whether the solution has read what it was told, give or take a line or two.
    pub fn is_listening(&self) -> io::Result<bool> {
        Ok(self.tells.unread()? < 1024)
    }

    pub fn is_lively(&self) -> bool {
        let recent = |at: Instant| at.elapsed() < Duration::from_millis(250);
        self.transcript.turns >= MANY_TURNS && self.transcript.last_heard.is_some_and(recent)
    }
}
