package remoting

import (
	"bytes"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

const secret = "a secret for tests"

func listen(t *testing.T, secret string, accept func(*Conn)) *Node {
	t.Helper()
	n, err := Listen("127.0.0.1:0", secret, accept)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.Close)
	return n
}

func echo(c *Conn) {
	for {
		message, err := c.Receive(c.Context())
		if err != nil || c.Send(message) != nil {
			return
		}
	}
}

func dial(t *testing.T, from, to *Node) *Conn {
	t.Helper()
	c, err := from.Dial(t.Context(), to.Address(), from.Address())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expectEcho(t *testing.T, c *Conn, sizes ...int) {
	t.Helper()
	var sent [][]byte
	for _, size := range sizes {
		message := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{byte(len(sent))}).Read(message)
		if sent = append(sent, message); c.Send(message) != nil {
			t.Fatal("the connection has ended")
		}
	}
	for i, want := range sent {
		if got, err := c.Receive(t.Context()); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("message %d of %d bytes came back as %d (%v)", i, len(want), len(got), err)
		}
	}
}

func TestMessagesFarAboveGRPCsLimitArriveWholeAndInOrder(t *testing.T) {
	expectEcho(t, dial(t, listen(t, secret, nil), listen(t, secret, echo)), 0, 1, framePayload, framePayload+1, 24<<20, 5)
}

func TestALostFrameIsNoticed(t *testing.T) {
	noticed := make(chan error)
	c := dial(t, listen(t, secret, nil), listen(t, secret, func(c *Conn) {
		_, err := c.Receive(t.Context())
		noticed <- err
	}))
	c.sending.Lock()
	c.sent++
	c.sending.Unlock()
	if err := <-noticed; err == nil || !strings.Contains(err.Error(), "was lost") {
		t.Errorf("got %v", err)
	}
}

func TestAnotherSecretIsRefused(t *testing.T) {
	stranger := listen(t, "another", nil)
	if _, err := stranger.Dial(t.Context(), listen(t, secret, echo).Address(), stranger.Address()); !errors.Is(err, ErrSecret) {
		t.Errorf("got %v", err)
	}
}

func client(t *testing.T, to *Node, with credentials.TransportCredentials) remote.RemotingClient {
	t.Helper()
	conn, err := grpc.NewClient(to.Address(), grpc.WithTransportCredentials(with), grpc.WithNoProxy())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return remote.NewRemotingClient(conn)
}

// offer sends one batch, and returns how the server ends the stream.
func offer(t *testing.T, c remote.RemotingClient, batch *remote.MessageBatch) codes.Code {
	stream, err := c.Receive(t.Context())
	if err == nil {
		_ = stream.Send(&remote.RemoteMessage{MessageType: &remote.RemoteMessage_MessageBatch{MessageBatch: batch}})
		_, err = stream.Recv()
	}
	return status.Code(err)
}

func TestTheGuardsHold(t *testing.T) {
	server := listen(t, secret, echo)
	careless, err := tlsFor("another")
	if err != nil {
		t.Fatal(err)
	}
	careless.VerifyConnection = func(tls.ConnectionState) error { return nil }
	for name, with := range map[string]credentials.TransportCredentials{"plain text": insecure.NewCredentials(), "another secret": credentials.NewTLS(careless)} {
		if code := offer(t, client(t, server, with), &remote.MessageBatch{}); code != codes.Unavailable {
			t.Errorf("%s: %v", name, code)
		}
	}
	insider := client(t, server, credentials.NewTLS(server.tls))
	if _, err := insider.ListProcesses(t.Context(), &remote.ListProcessesRequest{}); status.Code(err) != codes.PermissionDenied {
		t.Errorf("listing processes: %v", err)
	}
	batch := func(typeName, target string, e *remote.MessageEnvelope) *remote.MessageBatch {
		return &remote.MessageBatch{TypeNames: []string{typeName}, Targets: []string{target}, Envelopes: []*remote.MessageEnvelope{e}}
	}
	for name, c := range map[string]struct {
		batch *remote.MessageBatch
		want  codes.Code
	}{
		"a type out of range":   {batch(frameType, receiver, &remote.MessageEnvelope{TypeId: 9}), codes.InvalidArgument},
		"a sender out of range": {batch(frameType, receiver, &remote.MessageEnvelope{Sender: 9}), codes.InvalidArgument},
		"a system message":      {batch("actor.Stop", receiver, &remote.MessageEnvelope{}), codes.InvalidArgument},
		"another actor":         {batch(frameType, "activator", &remote.MessageEnvelope{}), codes.InvalidArgument},
		"no protobuf":           {batch(frameType, receiver, &remote.MessageEnvelope{MessageData: []byte{0xff}}), codes.Unknown},
		"oversized":             {batch(frameType, receiver, &remote.MessageEnvelope{MessageData: make([]byte, 5<<20)}), codes.ResourceExhausted},
	} {
		if code := offer(t, insider, c.batch); code != c.want {
			t.Errorf("%s: got %v, want %v", name, code, c.want)
		}
	}
	expectEcho(t, dial(t, listen(t, secret, nil), server), 100)
}
