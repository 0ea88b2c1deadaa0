package tournament

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
	"github.com/throwdown-games/throwdown/hub/internal/tournament/core"
)

// Mount adds the routes of the whole standings to mux.
func (s *Service) Mount(mux *http.ServeMux) {
	mux.Handle("GET /api/tournaments/{id}/standings", s.serveStandings(writeJSON))
	mux.Handle("GET /api/tournaments/{id}/standings.csv", s.serveStandings(writeCSV))
}

func (s *Service) serveStandings(write func(w http.ResponseWriter, rows json.RawMessage)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, request, err := r.PathValue("id"), &topic.Request{Op: op.Standings}, store.ErrNotFound
		if IsID(id) {
			err = s.Topics.Ask(r.Context(), id, request)
		}
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case errors.Is(err, store.ErrNotFound):
			http.Error(w, "there is no such tournament", http.StatusNotFound)
		case err != nil:
			s.Log.Warn("cannot read a tournament's standings", "tournament", id, "error", err)
			http.Error(w, "the standings cannot be read at the moment", http.StatusServiceUnavailable)
		default:
			write(w, request.Reply)
		}
	}
}

func writeJSON(w http.ResponseWriter, rows json.RawMessage) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(rows)
}

func writeCSV(w http.ResponseWriter, encoded json.RawMessage) {
	var rows []core.Row
	_ = json.Unmarshal(encoded, &rows) // a tournament has encoded them
	table := [][]string{{"place", "name", "points", "played", "wins"}}
	for _, row := range rows {
		table = append(table, []string{strconv.Itoa(row.Place), asText(row.Name), strconv.Itoa(row.Points), strconv.Itoa(row.Played), strconv.Itoa(row.Wins)})
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="standings.csv"`)
	fmt.Fprint(w, "\uFEFF") // without which Excel reads the local code page
	out := csv.NewWriter(w)
	out.UseCRLF = true
	_ = out.WriteAll(table) // the client may have gone
}

const month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`

var (
	// formula also looks after semicolons, where spreadsheets in much of Europe begin a new cell.
	formula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)
	number  = regexp.MustCompile(`^[(.$€£]?\p{Nd}[\p{Nd}\s.,:/%)eE+-]*$`)
	// dateOrTruth knows only English.
	dateOrTruth = regexp.MustCompile(`(?i)^(true|false|\d+[ /-]?` + month + `[\d ,/-]*|` + month + `[ /-]?\d[\d ,/-]*)$`)
)

// asText keeps a spreadsheet from working a name out.
func asText(name string) string {
	if number.MatchString(name) || dateOrTruth.MatchString(name) {
		return "'" + name
	}
	return formula.ReplaceAllString(name, "$1'$2")
}
