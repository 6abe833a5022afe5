//! Waiting, on a single thread.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::{Poll, Waker};

use futures_lite::future::or;
use gloo_timers::future::TimeoutFuture;

/// Lets tasks sleep until some state has changed.
#[derive(Default)]
pub struct Signal(RefCell<Vec<Waker>>);

impl Signal {
    pub fn notify(&self) {
        self.0.take().into_iter().for_each(Waker::wake);
    }

    /// Tries `probe` now, and after every `notify`, until it finds something.
    pub async fn until<T>(&self, mut probe: impl FnMut() -> Option<T>) -> T {
        poll_fn(|context| probe().map_or_else(|| self.sleep(context.waker()), Poll::Ready)).await
    }

    fn sleep<T>(&self, waker: &Waker) -> Poll<T> {
        let mut sleepers = self.0.borrow_mut();
        if !sleepers.iter().any(|sleeper| sleeper.will_wake(waker)) {
            sleepers.push(waker.clone());
        }
        Poll::Pending
    }
}

/// Gives tasks turns at work that spans awaits.
#[derive(Default)]
pub struct Lock {
    taken: Cell<bool>,
    freed: Signal,
}

#[must_use = "dropping this ends the turn"]
pub struct Turn(&'static Lock);

impl Lock {
    /// For a `thread_local!`.
    pub fn leak() -> &'static Self {
        Box::leak(Box::default())
    }

    pub async fn turn(&'static self) -> Turn {
        self.freed.until(|| (!self.taken.replace(true)).then(|| Turn(self))).await
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.taken.set(false);
        self.0.freed.notify();
    }
}

pub fn sleep(ms: u32) -> TimeoutFuture {
    TimeoutFuture::new(ms)
}

/// `None` if `work` takes longer than `ms`.
pub async fn within<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    or(async { Some(work.await) }, async {
        sleep(ms).await;
        None
    })
    .await
}
