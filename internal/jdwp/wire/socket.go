package wire

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"
)

const (
	handshake        = "JDWP-Handshake"
	handshakeTimeout = 10 * time.Second
	closeTimeout     = 2 * time.Second

	// backlog is how many bytes may wait to be sent before AwaitRoom blocks.
	backlog = 1 << 20
)

// A Conn is a connection to a debugger. Sending never blocks, so it can be done while the world is stopped.
type Conn struct {
	socket net.Conn
	in     *bufio.Reader

	mu      sync.Mutex
	changed sync.Cond
	unsent  []byte
	closing bool
	closed  chan struct{}
}

// Greet answers a debugger's handshake. It closes the socket if that fails.
func Greet(socket net.Conn) (*Conn, error) {
	if err := shakeHands(socket); err != nil {
		return nil, errors.Join(fmt.Errorf("handshake failed - %w", err), socket.Close())
	}
	c := &Conn{socket: socket, in: bufio.NewReader(socket), closed: make(chan struct{})}
	c.changed.L = &c.mu
	go c.write()
	return c, nil
}

func shakeHands(socket net.Conn) error {
	if err := socket.SetDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return err
	}
	var greeting [len(handshake)]byte
	if _, err := io.ReadFull(socket, greeting[:]); err != nil {
		return err
	}
	if string(greeting[:]) != handshake {
		return fmt.Errorf("received %q, expected %q", greeting[:], handshake)
	}
	if _, err := socket.Write(greeting[:]); err != nil {
		return err
	}
	return socket.SetDeadline(time.Time{})
}

// Receive reads the next packet.
func (c *Conn) Receive() (Packet, error) { return ReadPacket(c.in) }

// Send queues a packet.
func (c *Conn) Send(p Packet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing {
		c.unsent = p.Append(c.unsent)
		c.changed.Broadcast()
	}
}

// AwaitRoom blocks while the debugger is far behind in reading.
func (c *Conn) AwaitRoom() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.unsent) > backlog && !c.closing {
		c.changed.Wait()
	}
}

func (c *Conn) write() {
	for data := c.next(); len(data) > 0; data = c.next() {
		if _, err := c.socket.Write(data); err != nil {
			break // Receive reports the end.
		}
	}
	c.beginClosing()
	_ = c.socket.Close() // There is nothing left to lose.
	close(c.closed)
}

// next waits for bytes to send. It returns none at the end.
func (c *Conn) next() (data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.unsent) == 0 && !c.closing {
		c.changed.Wait()
	}
	data, c.unsent = c.unsent, nil
	c.changed.Broadcast()
	return data
}

func (c *Conn) beginClosing() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closing = true
	c.changed.Broadcast()
}

// Close sends what is queued, unless the debugger has stopped reading, and ends the connection.
func (c *Conn) Close() {
	_ = c.socket.SetWriteDeadline(time.Now().Add(closeTimeout)) // It fails only if the socket is closed.
	c.beginClosing()
	<-c.closed
}
