//! The one place that chooses a back end.

/// Evaluates an expression with the fastest back end that this CPU has. On x86, a true `portable`
/// rules out the vector ones. The expression is compiled once for each back end.
macro_rules! with_backend {
    (|$backend:ident| $work:expr) => {
        $crate::backend::with_backend!(portable: false, |$backend| $work)
    };
    (portable: $portable:expr, |$backend:ident| $work:expr) => {{
        let _portable: bool = $portable;
        cfg_select! {
            target_arch = "x86_64" => {
                if let Some($backend) = $crate::backend::Ifma::detect().filter(|_| !_portable) {
                    $work
                } else if let Some($backend) = $crate::backend::Avx2::detect().filter(|_| !_portable) {
                    $work
                } else {
                    let $backend = $crate::backend::Portable;
                    $work
                }
            }
            target_arch = "wasm32" => {{
                let $backend = $crate::backend::Simd128::new();
                $work
            }}
            _ => {{
                let $backend = $crate::backend::Portable;
                $work
            }}
        }
    }};
}

pub(crate) use with_backend;
