// Package pgtest starts a private PostgreSQL server for a test.
package pgtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Server belongs to one test. It has no TCP port, only a socket in a private
// folder, so it needs no password and cannot be mistaken for another server.
type Server struct {
	t         *testing.T
	programs  programs
	dir       string
	databases atomic.Int64
}

// NewServer starts a server, which is stopped and deleted when the test ends.
// If PostgreSQL is not installed, the test fails and says how to get it.
func NewServer(t *testing.T) *Server {
	t.Helper()
	// t.TempDir is too long for the path of a socket, and only this user can enter it.
	dir, err := os.MkdirTemp("", "pgtest-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	owner, err := giveToServerUser(dir)
	require.NoError(t, err)
	programs, err := findPrograms(candidates(), dir, owner)
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, programs: programs, dir: dir}

	release, err := stopIfTestIsKilled(programs)
	require.NoError(t, err)
	t.Cleanup(release)
	require.NoError(t, programs.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"))
	settings := "listen_addresses = ''\nport = 5432\nunix_socket_directories = " + quote(`"`+dir+`"`) + "\nfsync = off\n"
	require.NoError(t, os.WriteFile(filepath.Join(dir, dataFolder, "postgresql.auto.conf"), []byte(settings), 0o600))

	t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(dir, dataFolder, "postmaster.pid")); err == nil {
			s.Stop()
		}
	})
	s.Start()
	return s
}

// Start starts the server again after Stop, and waits until it takes connections.
func (s *Server) Start() {
	s.t.Helper()
	if err := s.programs.run("pg_ctl", "start", "--wait", "--log=log"); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log")) // there may be none
		s.t.Fatalf("%v\n%s", err, log)
	}
}

// Stop ends the server as a crash does, and waits until it is gone.
func (s *Server) Stop() {
	s.t.Helper()
	require.NoError(s.t, s.programs.run("pg_ctl", "stop", "--wait", "--mode=immediate"))
}

// NewDatabase creates an empty database, and returns its connection string.
func (s *Server) NewDatabase(t *testing.T) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), s.connString("postgres"))
	require.NoError(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	name := fmt.Sprint("test_", s.databases.Add(1))
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	require.NoError(t, err)
	return s.connString(name)
}

// connString names every part of the address, or pgx would take it from PGHOST and its relatives.
func (s *Server) connString(database string) string {
	return "host=" + quote(s.dir) + " port=5432 user=postgres sslmode=disable dbname=" + database
}

// quote writes a value for a connection string or for a settings file.
func quote(value string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
}
