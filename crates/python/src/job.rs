//! Commands, each of which runs on threads of its own while Python listens.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use ringleader::internal::{Event, Host};
use ringleader_sim_core::internal::StopSignal;

use crate::audit;
use crate::definition::Description;
use crate::refusal;

/// The algorithms that commands can name.
#[pyclass(frozen, module = "ringleader")]
pub struct Lab(ringleader::Lab);

#[pymethods]
impl Lab {
    #[new]
    fn new() -> Self {
        Self(ringleader::Lab::new())
    }

    /// This lab with one more algorithm.
    fn register(&self, description: Description<'_>) -> PyResult<Self> {
        self.0.clone().with_definition(description.define()?).map(Self).map_err(refusal)
    }

    /// Whether `name` is that of an algorithm that comes with Ringleader.
    fn is_built_in(&self, name: &str) -> bool {
        self.0.is_built_in(name)
    }

    /// The verdict of a result folder, as one word and as the command line tells it.
    fn open(&self, py: Python<'_>, folder: PathBuf) -> PyResult<(String, String)> {
        let open = || self.0.open(folder).map(|results| (results.verdict().to_string(), results.to_string()));
        py.detach(open).map_err(refusal)
    }

    /// Begins a command.
    fn start(&self, arguments: Vec<String>, program: String, launcher: String, can_fork: bool) -> Job {
        audit::begin_command();
        let (events, heard) = mpsc::channel();
        let job = Job { heard: Mutex::new(heard), stop: StopSignal::default(), shared: Arc::default() };
        let host = Host { events, stop: job.stop.clone(), program, launcher, can_fork };
        let (lab, shared) = (self.0.clone(), Arc::clone(&job.shared));
        // Dropping the host closes the channel, which tells Python that the ending is there.
        std::thread::spawn(move || {
            let around = |work| known_to_python(&shared, work);
            let ending = match catch_unwind(AssertUnwindSafe(|| host.run(lab, &arguments, &around))) {
                Ok(Ok(status)) => (status, None),
                Ok(Err(error)) => (2, Some(error.to_string())),
                Err(_) => (2, Some("Ringleader itself has failed, which is a bug".to_owned())),
            };
            shared.lock().expect(NOT_POISONED).ending = Some(ending);
        });
        job
    }
}

const NOT_POISONED: &str = "nothing panics while it holds this lock";

/// Does a thread's work with the interpreter's lock released. Python keeps its record of the thread
/// meanwhile, which makes each call of a handler cheap.
fn known_to_python(shared: &Mutex<Shared>, work: Box<dyn FnOnce() + Send>) {
    Python::attach(|py| {
        let thread = py.import("threading").and_then(|module| module.call_method0("get_ident")?.extract());
        shared.lock().expect(NOT_POISONED).threads.extend(thread.ok() as Option<u64>);
        py.detach(work);
    });
}

#[derive(Default)]
struct Shared {
    /// Python's numbers for the command's threads.
    threads: Vec<u64>,
    /// Takes the outcome of the commands that this one waits for.
    waiting: Option<Sender<Option<String>>>,
    /// The exit status, and the error if there was one.
    ending: Option<(u8, Option<String>)>,
}

/// A command that is under way.
#[pyclass(frozen, module = "ringleader")]
pub struct Job {
    heard: Mutex<Receiver<Event>>,
    stop: StopSignal,
    shared: Arc<Mutex<Shared>>,
}

#[pymethods]
impl Job {
    /// The next event as a tuple that begins with its kind, or `None` if none comes in time.
    fn next(&self, py: Python<'_>, seconds: f64) -> PyResult<Py<PyAny>> {
        let wait = || self.heard.lock().expect(NOT_POISONED).recv_timeout(Duration::from_secs_f64(seconds));
        match py.detach(wait) {
            Ok(Event::Output(text)) => ("output", text).into_py_any(py),
            Ok(Event::Note(text)) => ("note", text).into_py_any(py),
            Ok(Event::Progress { words, share }) => ("progress", words, share).into_py_any(py),
            Ok(Event::Commands { commands, done }) => {
                self.shared.lock().expect(NOT_POISONED).waiting = Some(done);
                ("commands", commands).into_py_any(py)
            }
            Err(RecvTimeoutError::Timeout) => Ok(py.None()),
            Err(RecvTimeoutError::Disconnected) => {
                let ending = self.shared.lock().expect(NOT_POISONED).ending.clone();
                let (status, error) = ending.expect("the ending is stored before the channel closes");
                ("end", status, error).into_py_any(py)
            }
        }
    }

    /// Says that the commands that it asked for have ended, and with which error.
    fn answer(&self, error: Option<String>) {
        if let Some(waiting) = self.shared.lock().expect(NOT_POISONED).waiting.take() {
            let _ = waiting.send(error);
        }
    }

    /// Makes it end soon. Returns its threads, so that handlers that never return can be ended too.
    fn stop(&self) -> Vec<u64> {
        self.stop.raise();
        self.answer(None);
        self.shared.lock().expect(NOT_POISONED).threads.clone()
    }
}
