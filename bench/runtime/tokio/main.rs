//! The tokio side of the runtime benchmark. Each workload repeats ../go/main.go: same sizes, same checksum.
//! tokio has no unbuffered channel, so a buffer of one stands in; where several receive, async-channel does.
//! Usage: yardstick-tokio WORKLOAD. Prints: workload, figure, unit, checksum.

use std::future::Future;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::Instant;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, Mutex, Notify, Semaphore};

/// Statics spare the tasks a reference count, which the other sides do not pay either.
fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Returns the nanoseconds for each operation, and the checksum.
async fn per_op(ops: i64, body: impl Future<Output = i64>) -> (f64, i64) {
    let start = Instant::now();
    let checksum = body.await;
    (start.elapsed().as_nanos() as f64 / ops as f64, checksum)
}

/// Runs `n` tasks, and adds up their results.
async fn parallel<F>(n: i64, body: impl Fn() -> F) -> i64
where
    F: Future<Output = i64> + Send + 'static,
{
    let tasks: Vec<_> = (0..n).map(|_| tokio::spawn(body())).collect();
    let mut sum = 0;
    for task in tasks {
        sum += task.await.unwrap();
    }
    sum
}

async fn spawn(n: i64) -> i64 {
    let (sum, left, done) = (leak(AtomicI64::new(0)), leak(AtomicI64::new(n)), leak(Notify::new()));
    for i in 0..n {
        tokio::spawn(async move {
            sum.fetch_add(i, SeqCst);
            if left.fetch_sub(1, SeqCst) == 1 {
                done.notify_one();
            }
        });
    }
    done.notified().await;
    sum.load(SeqCst)
}

async fn yield_often(tasks: i64, each: i64) -> i64 {
    parallel(tasks, || async move {
        for _ in 0..each {
            tokio::task::yield_now().await;
        }
        each
    })
    .await
}

async fn pingpong(n: i64) -> i64 {
    let (ping, mut pinged) = mpsc::channel::<i64>(1);
    let (pong, mut ponged) = mpsc::channel(1);
    tokio::spawn(async move {
        while let Some(value) = pinged.recv().await {
            pong.send(value + 1).await.unwrap();
        }
    });
    let mut value = 0;
    for _ in 0..n {
        ping.send(value).await.unwrap();
        value = ponged.recv().await.unwrap();
    }
    value
}

fn send_numbers(sender: async_channel::Sender<i64>, count: i64) {
    tokio::spawn(async move {
        for i in 0..count {
            sender.send(i).await.unwrap();
        }
    });
}

async fn mpmc(sides: i64, each: i64) -> i64 {
    let (sender, receiver) = async_channel::bounded(128);
    for _ in 0..sides {
        send_numbers(sender.clone(), each);
    }
    drop(sender);
    let receiver = leak(receiver);
    parallel(sides, || async move {
        let mut sum = 0;
        while let Ok(value) = receiver.recv().await {
            sum += value;
        }
        sum
    })
    .await
}

async fn fanin(each: i64) -> i64 {
    let [mut a, mut b, mut c, mut d] = [(); 4].map(|_| {
        let (sender, receiver) = mpsc::channel(16);
        tokio::spawn(async move {
            for i in 0..each {
                sender.send(i).await.unwrap();
            }
        });
        receiver
    });
    let mut sum = 0;
    for _ in 0..4 * each {
        sum += tokio::select! {
            Some(value) = a.recv() => value,
            Some(value) = b.recv() => value,
            Some(value) = c.recv() => value,
            Some(value) = d.recv() => value,
        };
    }
    sum
}

async fn mutex(tasks: i64, each: i64) -> i64 {
    let count = leak(Mutex::new(0));
    parallel(tasks, || async move {
        for _ in 0..each {
            *count.lock().await += 1;
        }
        0
    })
    .await;
    *count.lock().await
}

async fn workers(n: i64) -> i64 {
    let (sender, jobs) = async_channel::bounded(100);
    let (results, mut receiver) = mpsc::channel(100);
    send_numbers(sender, n);
    for _ in 0..8 {
        let (jobs, results) = (jobs.clone(), results.clone());
        tokio::spawn(async move {
            while let Ok(job) = jobs.recv().await {
                results.send(2 * job).await.unwrap();
            }
        });
    }
    drop(results);
    let mut sum = 0;
    while let Some(result) = receiver.recv().await {
        sum += result;
    }
    sum
}

async fn limited(n: i64, at_once: u32, work: fn(i64) -> i64) -> i64 {
    let (sum, slots) = (leak(AtomicI64::new(0)), leak(Semaphore::new(at_once as usize)));
    for i in 0..n {
        let slot = slots.acquire().await.unwrap();
        tokio::spawn(async move {
            sum.fetch_add(work(i), SeqCst);
            drop(slot);
        });
    }
    let _all = slots.acquire_many(at_once).await.unwrap();
    sum.load(SeqCst)
}

fn crunch(i: i64) -> i64 {
    let mut x = i as u64 + 1;
    for _ in 0..1000 {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
    }
    (x & 0xffff) as i64
}

fn start_skynet_node(out: mpsc::Sender<i64>, first: i64, size: i64) {
    tokio::spawn(async move {
        let sum = if size == 1 { first } else { skynet(first, size).await };
        out.send(sum).await.unwrap();
    });
}

async fn skynet(first: i64, size: i64) -> i64 {
    let (sender, mut receiver) = mpsc::channel(10);
    for i in 0..10 {
        start_skynet_node(sender.clone(), first + i * size / 10, size / 10);
    }
    let mut sum = 0;
    for _ in 0..10 {
        sum += receiver.recv().await.unwrap();
    }
    sum
}

async fn echo(connections: i64, each: i64) -> i64 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            stream.set_nodelay(true).unwrap();
            tokio::spawn(async move {
                let mut buffer = [0; 64];
                while stream.read_exact(&mut buffer).await.is_ok() {
                    stream.write_all(&buffer).await.unwrap();
                }
            });
        }
    });
    parallel(connections, || async move {
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let mut buffer = [0; 64];
        for _ in 0..each {
            stream.write_all(&buffer).await.unwrap();
            stream.read_exact(&mut buffer).await.unwrap();
        }
        64 * each
    })
    .await
}

async fn report(workload: String) {
    let (figure, checksum) = match workload.as_str() {
        "spawn" => per_op(2_000_000, spawn(2_000_000)).await,
        "yield" => per_op(8 * 1_000_000, yield_often(8, 1_000_000)).await,
        "pingpong" => per_op(2_000_000, pingpong(2_000_000)).await,
        "mpmc" => per_op(4 * 2_000_000, mpmc(4, 2_000_000)).await,
        "fanin" => per_op(4 * 1_000_000, fanin(1_000_000)).await,
        "mutex" => per_op(64 * 200_000, mutex(64, 200_000)).await,
        "workers" => per_op(2_000_000, workers(2_000_000)).await,
        "limited" => per_op(1_000_000, limited(1_000_000, 10, |i| i)).await,
        "skynet" => per_op(1_111_111, skynet(0, 1_000_000)).await,
        "crunch" => per_op(300_000, limited(300_000, 64, crunch)).await,
        "echo" => per_op(100 * 2_000, echo(100, 2_000)).await,
        _ => {
            eprintln!("usage: yardstick-tokio WORKLOAD");
            std::process::exit(2)
        }
    };
    println!("{workload} {figure:.1} ns/op {checksum}");
}

/// In a task, as Go's main function is on a goroutine.
#[tokio::main]
async fn main() {
    let workload = std::env::args().nth(1).unwrap_or_default();
    tokio::spawn(report(workload)).await.unwrap();
}
