//! Set-up that is done once, while any number of requests wait for it.

use std::cell::OnceCell;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;

use crate::wait::Signal;

/// Runs to its end even if the request that began it is aborted.
#[derive(Clone, Default)]
pub struct SharedWork(Rc<(OnceCell<Result<(), String>>, Signal)>);

impl SharedWork {
    pub fn begin<T>(work: impl Future<Output = Result<T, String>> + 'static) -> Self {
        let shared = Self::default();
        let state = shared.0.clone();
        spawn_local(async move {
            let (outcome, ended) = &*state;
            outcome.set(work.await.map(drop)).ok();
            ended.notify();
        });
        shared
    }

    pub async fn outcome(&self) -> Result<(), String> {
        let (outcome, ended) = &*self.0;
        ended.until(|| outcome.get().cloned()).await
    }
}
