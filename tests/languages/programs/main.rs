use std::{fs, hint::black_box, thread, time::Duration};

fn depth(left: u32) -> u32 {
    if left == 0 { 0 } else { black_box(depth(left - 1)) + 1 }
}

fn main() {
    match fs::read_to_string("/dev/stdin").unwrap().trim() {
        "ordinary" => {
            let file = std::env::temp_dir().join("note");
            thread::spawn(|| thread::sleep(Duration::from_millis(10))).join().unwrap();
            fs::write(&file, "ok 예").unwrap();
            println!("{}", fs::read_to_string(file).unwrap());
        }
        "deep" => println!("{}", depth(1_000_000)),
        "crash" => println!("{}", vec![0][black_box(5)]),
        action => drop(black_box(vec![1u8; if action == "grow" { 1024 } else { 300 } << 20])),
    }
}
