package main

import (
	"bytes"
	"fmt"
	"os"
	"time"
)

func depth(left int) int {
	if left == 0 {
		return 0
	}
	return 1 + depth(left-1)
}

func main() {
	text, _ := os.ReadFile("/dev/stdin")
	switch action := string(bytes.TrimSpace(text)); action {
	case "ordinary":
		file, _ := os.CreateTemp("", "note")
		done := make(chan bool)
		go func() { time.Sleep(10 * time.Millisecond); file.WriteString("ok 예"); done <- true }()
		<-done
		text, _ = os.ReadFile(file.Name())
		fmt.Println(string(text))
	case "deep":
		fmt.Println(depth(1000000))
	case "crash":
		fmt.Println(make([]int, 1)[len(action)])
	default:
		held := make([][]byte, map[string]int{"grow": 1024, "spike": 300}[action])
		for n := range held {
			held[n] = bytes.Repeat([]byte{1}, 1<<20)
		}
		fmt.Println(len(held[0]))
	}
}
