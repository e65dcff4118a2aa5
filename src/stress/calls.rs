//! Many calls of a pasted function in one process.
//!
//! This is for searching only. What it finds is a suspect, to be confirmed by an ordinary run.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::ops::Range;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use crate::diagnostic::{Diagnostic, Result};
use crate::notation::{Function, Value};
use crate::process::{RunLimits, Running, Sandbox};
use crate::program::Program;
pub use crate::program::driver::wire::Batch;
use crate::program::driver::{Replies, reply_size};

/// The process's time limits: deadlines are kept here, for each exchange.
const UNLIMITED: Duration = Duration::from_secs(365 * 24 * 60 * 60);
/// For a runtime to start and load the code, on top of what the problem allows.
const STARTING: Duration = Duration::from_secs(5);
/// How often a wait looks whether the work has been cancelled.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// What came of some calls.
#[derive(Debug, Default)]
pub struct Answers {
    /// In order from the first call. There may be fewer than were asked for.
    pub values: Vec<Value>,
    /// What became of the call after those. None where it was not tried.
    pub stop: Option<Stop>,
}

/// Why a call has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It crashed, broke a limit, or gave something that is not of its type.
    Failed,
    /// It took longer than the allowance, by the clock.
    TooSlow,
}

/// Calls one pasted function, in a process that is started again whenever it is lost.
#[derive(Debug)]
pub struct Caller<'a> {
    sandbox: &'a Sandbox,
    program: &'a Program,
    function: &'a Function,
    limits: RunLimits,
    process: Option<Process<'a>>,
    /// How many calls to send at once: as many as have lately been quick.
    stride: usize,
}

impl<'a> Caller<'a> {
    /// `program` is a pasted `function`, which is not a design class.
    pub fn new(
        sandbox: &'a Sandbox,
        program: &'a Program,
        function: &'a Function,
        limits: RunLimits,
    ) -> Self {
        Self { sandbox, program, function, limits, process: None, stride: 1 }
    }

    /// Makes `calls` in order, allowing each `allowance`. It stops at one that has no result, or
    /// once the allowance has passed in all, so that slow calls do not keep a search from ending.
    pub fn call(
        &mut self,
        batch: &Batch,
        calls: Range<usize>,
        allowance: Duration,
    ) -> Result<Answers> {
        let mut answers = Answers::default();
        let (mut spent, mut suspects) = (Duration::ZERO, 0..0);
        while answers.values.len() < calls.len() && (spent < allowance || answers.values.is_empty())
        {
            let first = calls.start + answers.values.len();
            let some = first..calls.end.min(first + self.stride);
            if !self.start()? {
                return Ok(Answers { stop: Some(Stop::Failed), ..answers });
            }
            let started = Instant::now();
            match self.exchange(&batch.request(some.clone()), allowance)? {
                Ok(reply) => {
                    answers.stop = self.decode(&reply, some.len(), &mut answers.values).err()
                }
                Err(stop) if some.len() == 1 => answers.stop = Some(stop),
                // One of them is to blame, or all together were slow: make them one at a time.
                Err(_) => {
                    (self.stride, suspects) = (1, some);
                    continue;
                }
            }
            if answers.stop.is_some() {
                break;
            }
            let took = started.elapsed();
            spent += took;
            if took > allowance / 4 {
                self.stride = self.stride.div_ceil(2);
            } else if took < allowance / 16
                && some.len() == self.stride
                && !suspects.contains(&first)
            {
                self.stride *= 2;
            }
        }
        Ok(answers)
    }

    /// For a call that fails among others but not alone: the earlier call, perhaps itself, from
    /// which on a process has the state that changes it. None where no such call is found.
    pub fn trace_state(
        &mut self,
        batch: &Batch,
        call: usize,
        allowance: Duration,
    ) -> Result<Option<usize>> {
        let alone = self.fresh_result(batch, 0..0, call, allowance)?;
        let mut changes = |before| {
            Ok::<_, Diagnostic>(self.fresh_result(batch, before, call, allowance)? != alone)
        };
        // A result that differs from run to run says nothing of state.
        if changes(0..0)? {
            return Ok(None);
        }
        for earlier in [call.saturating_sub(1), call] {
            if changes(earlier..earlier + 1)? {
                return Ok(Some(earlier));
            }
        }
        if !changes(0..call)? {
            return Ok(None);
        }
        let (mut guilty, mut innocent) = (0, call);
        while innocent - guilty > 1 {
            let middle = guilty.midpoint(innocent);
            if changes(middle..call)? { guilty = middle } else { innocent = middle }
        }
        Ok(Some(guilty))
    }

    /// The result of `call` in a new process that has made only the calls `before`.
    fn fresh_result(
        &mut self,
        batch: &Batch,
        before: Range<usize>,
        call: usize,
        allowance: Duration,
    ) -> Result<Option<Value>> {
        self.process = None;
        if self.start()? {
            // Should these fail, the call is made alone and shows no change.
            let _ = self.exchange(&batch.request(before), allowance)?;
        }
        let result = self.call(batch, call..call + 1, allowance)?.values.pop();
        self.process = None;
        Ok(result)
    }

    /// Whether a process is ready. An empty batch waits for it, so that starting counts for no call.
    fn start(&mut self) -> Result<bool> {
        if self.process.is_none() {
            let limits = RunLimits { cpu: UNLIMITED, wall: UNLIMITED, ..self.limits };
            self.process = Some(Process::start(self.sandbox, self.program, limits)?);
            let nothing = Batch::default().request(0..0);
            return Ok(self.exchange(&nothing, self.limits.wall + STARTING)?.is_ok());
        }
        Ok(true)
    }

    /// The reply to `request`. A process that gives none is killed.
    fn exchange(&mut self, request: &[u8], allowance: Duration) -> Result<Result<Vec<u8>, Stop>> {
        let Some(mut process) = self.process.take() else { return Ok(Err(Stop::Failed)) };
        let (deadline, most) = (Instant::now() + allowance, self.limits.output.get());
        let reply = process.exchange(self.sandbox, request, deadline, most)?;
        self.process = reply.is_ok().then_some(process);
        Ok(reply)
    }

    fn decode(&self, reply: &[u8], count: usize, values: &mut Vec<Value>) -> Result<(), Stop> {
        let mut replies = Replies::new(reply).map_err(|_| Stop::Failed)?;
        for _ in 0..count {
            values.push(replies.next(self.function.answer_type()).map_err(|_| Stop::Failed)?);
        }
        Ok(())
    }
}

/// A driver on pipes. Dropping it kills it.
#[derive(Debug)]
struct Process<'a> {
    running: Running<'a>,
    requests: PipeWriter,
    replies: PipeReader,
}

impl<'a> Process<'a> {
    fn start(sandbox: &'a Sandbox, program: &Program, limits: RunLimits) -> Result<Self> {
        let ((stdin, requests), (replies, stdout)) =
            (io::pipe().map_err(broken)?, io::pipe().map_err(broken)?);
        let discarded = File::options().write(true).open("/dev/null").map_err(broken)?;
        for own_end in [requests.as_fd(), replies.as_fd()] {
            rustix::io::ioctl_fionbio(own_end, true).map_err(|errno| broken(errno.into()))?;
        }
        let streams = [stdin.as_fd(), stdout.as_fd(), discarded.as_fd()];
        let running = sandbox.start(&program.profile, &program.run(limits), &streams)?;
        Ok(Self { running, requests, replies })
    }

    /// Sends `request`, and reads a reply of at most `most` bytes.
    fn exchange(
        &mut self,
        sandbox: &Sandbox,
        mut request: &[u8],
        deadline: Instant,
        most: u64,
    ) -> Result<Result<Vec<u8>, Stop>> {
        let is_waiting = |error: &io::Error| {
            matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
        };
        let mut reply = Vec::new();
        loop {
            if !request.is_empty() {
                match self.requests.write(request) {
                    Ok(written) => request = &request[written..],
                    Err(error) if is_waiting(&error) => {}
                    Err(_) => return Ok(Err(Stop::Failed)),
                }
            }
            let has_ended = self.wait(!request.is_empty());
            sandbox.check_cancelled()?;
            // It ends without an error only at the end of the pipe, or past `most`.
            let room = most.saturating_sub(reply.len() as u64);
            let read = (&self.replies).take(room).read_to_end(&mut reply);
            if reply_size(&reply).is_some_and(|size| size <= reply.len()) {
                return Ok(if request.is_empty() { Ok(reply) } else { Err(Stop::Failed) });
            } else if has_ended || !read.is_err_and(|error| is_waiting(&error)) {
                return Ok(Err(Stop::Failed));
            } else if Instant::now() >= deadline {
                return Ok(Err(Stop::TooSlow));
            }
        }
    }

    /// Waits a tick at most for something to do, and tells whether the process has ended.
    fn wait(&self, has_more_to_send: bool) -> bool {
        let mut watched = [
            PollFd::new(&self.running, PollFlags::IN),
            PollFd::new(&self.replies, PollFlags::IN),
            PollFd::new(&self.requests, PollFlags::OUT),
        ];
        let count = 2 + usize::from(has_more_to_send);
        rustix::event::poll(&mut watched[..count], Some(&TICK)).is_ok()
            && !watched[0].revents().is_empty()
    }
}

fn broken(error: io::Error) -> Diagnostic {
    Diagnostic::harness(format!("cannot set up a function's process: {error}"))
        .with_help("check the limit on open files, or lower --jobs")
}
