//! The server of `harness review`. It is for one person, on their own machine.

mod guard;
mod session;

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use askama::Template;
use axum::extract::{Path as Parts, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};

use self::guard::Secret;
use self::session::{Change, Content, Refusal, Session};
use crate::report::html::filters;

type Shared = Arc<Mutex<Session>>;

/// A server that listens, and does not answer yet.
pub struct Server {
    listener: TcpListener,
    secret: Secret,
    session: Session,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct Problem {
    text: String,
}

impl Server {
    /// The port 0 is any that is free.
    pub fn bind(folder: &Path, port: u16) -> Result<Self> {
        let session = Session::open(folder)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!("cannot listen on port {port}. Leave --port out to take any that is free")
        })?;
        Ok(Self { listener, secret: Secret::new()?, session })
    }

    pub fn address(&self) -> Result<String> {
        Ok(format!("http://{}/{}/", self.listener.local_addr()?, self.secret))
    }

    /// Answers one request at a time, until the process is ended.
    pub fn serve(self) -> Result<()> {
        let routes = Router::new()
            .route("/{secret}/", get(show))
            .route("/{secret}/decide", post(decide))
            .route("/{secret}/{*path}", get(show))
            .layer(middleware::from_fn_with_state(self.secret, guard::check))
            .with_state(Arc::new(Mutex::new(self.session)));
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await
        })?;
        Ok(())
    }
}

async fn show(
    State(session): State<Shared>,
    Parts(parts): Parts<HashMap<String, String>>,
    Query(query): Query<HashMap<String, String>>,
) -> Response {
    let path = parts.get("path").map_or("", String::as_str);
    let problem = |status, text| (status, Html(Problem { text }.to_string())).into_response();
    match session.lock().unwrap_or_else(PoisonError::into_inner).show(path, &query) {
        Ok(Some(Content::Page(page))) => Html(page).into_response(),
        Ok(Some(Content::File(media_type, bytes))) => {
            let headers =
                [(header::CONTENT_TYPE, media_type), (header::CONTENT_SECURITY_POLICY, "default-src 'none'")];
            (headers, bytes).into_response()
        }
        Ok(None) => problem(StatusCode::NOT_FOUND, "There is no such page in this class.".into()),
        Err(error) => problem(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")),
    }
}

async fn decide(State(session): State<Shared>, Json(change): Json<Change>) -> Response {
    match session.lock().unwrap_or_else(PoisonError::into_inner).decide(&change) {
        Ok(saved) => Json(saved).into_response(),
        Err(Refusal::Conflict(why)) => (StatusCode::CONFLICT, why).into_response(),
        Err(Refusal::Invalid(error)) => {
            (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")).into_response()
        }
        Err(Refusal::Failed(error)) => {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")).into_response()
        }
    }
}
