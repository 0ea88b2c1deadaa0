package main

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/throwdown-games/throwdown/hub"
)

// club stands in for your own database.
type club struct{ db *bbolt.DB }

// Its tables.
var (
	passwords = []byte("passwords") // name: salt and hash
	sessions  = []byte("sessions")  // token: name
	wins      = []byte("wins")      // name: number
	results   = []byte("results")   // record: the match's key
)

func openClub(folder string) (club, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return club{}, err
	}
	db, err := bbolt.Open(filepath.Join(folder, "club.db"), 0o600, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return club{}, err
	}
	return club{db}, db.Update(func(tx *bbolt.Tx) error {
		for _, table := range [][]byte{passwords, sessions, wins, results} {
			if _, err := tx.CreateBucketIfNotExists(table); err != nil {
				return err
			}
		}
		return nil
	})
}

// record counts a win. A result can come twice, so one transaction both counts it and notes its id.
func (c club) record(_ context.Context, result hub.Result) error {
	winner := []byte(result.Users[result.Winner])
	if result.Key == "" || len(winner) == 0 { // not a match of ours, or nobody won
		return nil
	}
	crashIf("before")
	defer crashIf("after")
	return c.db.Update(func(tx *bbolt.Tx) error {
		if tx.Bucket(results).Get([]byte(result.Record)) != nil {
			log.Printf("%s: already recorded", result.Key)
			return nil
		}
		log.Printf("%s: %s wins", result.Key, winner)
		count, _ := strconv.Atoi(string(tx.Bucket(wins).Get(winner)))
		return errors.Join(
			tx.Bucket(wins).Put(winner, []byte(strconv.Itoa(count+1))),
			tx.Bucket(results).Put([]byte(result.Record), []byte(result.Key)),
		)
	})
}

// user says who makes a request, for the hub and for the club's own API.
func (c club) user(r *http.Request) (user hub.User, err error) {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	err = c.db.View(func(tx *bbolt.Tx) error {
		name := string(tx.Bucket(sessions).Get([]byte(token)))
		if name == "" {
			return errors.New("log in first")
		}
		user = hub.User{ID: name, Name: name}
		return nil
	})
	return user, err
}

// logIn returns a new session's token. A name that is new joins the club.
func (c club) logIn(name, password string) (string, error) {
	token := rand.Text()
	return token, c.db.Update(func(tx *bbolt.Tx) error {
		stored := tx.Bucket(passwords).Get([]byte(name))
		salt, want, member := strings.Cut(string(stored), " ")
		if !member {
			salt = rand.Text()
		}
		hash, err := pbkdf2.Key(sha256.New, password, []byte(salt), 600_000, sha256.Size)
		if member && subtle.ConstantTimeCompare(hash, []byte(want)) != 1 {
			return errors.New("that is not the password of " + name)
		}
		return errors.Join(err,
			tx.Bucket(passwords).Put([]byte(name), []byte(salt+" "+string(hash))),
			tx.Bucket(sessions).Put([]byte(token), []byte(name)),
		)
	})
}

// members returns each member's wins.
func (c club) members() (map[string]int, error) {
	all := map[string]int{}
	return all, c.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(passwords).ForEach(func(name, _ []byte) error {
			all[string(name)], _ = strconv.Atoi(string(tx.Bucket(wins).Get(name)))
			return nil
		})
	})
}
