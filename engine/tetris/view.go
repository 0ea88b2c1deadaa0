package tetris

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// View is what the player and the spectators see. It is comparable, and a copy
// shares nothing with the game that it was taken from.
type View struct {
	Rows Rows `json:"rows"`
	// Piece is zero until the game starts. When the game is over, it stays where it stopped.
	Piece Piece `json:"piece,omitzero"`
}

// Rows are the placed cells, top row first. A row has a byte per column: '.'
// or the letter of a [Kind].
//
// In JSON they are an object with the keys "0" to "19", so that a patch
// carries only the rows that changed.
type Rows [Height]string

// MarshalJSON encodes the rows as an object. It fails on a byte that is not a cell.
func (r Rows) MarshalJSON() ([]byte, error) {
	out := append(make([]byte, 0, Height*len(`"19":"`+emptyRow+`",`)), '{')
	for y, row := range r {
		if !onlyCells(row) {
			return nil, badRow(y, row)
		}
		out = append(out, '"')
		out = strconv.AppendInt(out, int64(y), 10)
		out = append(out, `":"`...)
		out = append(out, row...)
		out = append(out, `",`...)
	}
	out[len(out)-1] = '}'
	return out, nil
}

// UnmarshalJSON replaces the rows that data names and keeps the others, so it
// also applies a patch. Unless that gives a whole grid, it fails and changes nothing.
func (r *Rows) UnmarshalJSON(data []byte) error {
	var named map[string]string
	if err := json.Unmarshal(data, &named); err != nil {
		return err
	}
	rows := *r
	for y := range rows {
		if row, given := named[strconv.Itoa(y)]; given {
			rows[y] = row
		}
		if len(rows[y]) != Width || !onlyCells(rows[y]) {
			return badRow(y, rows[y])
		}
	}
	*r = rows
	return nil
}

func onlyCells(row string) bool {
	return row == emptyRow || strings.TrimLeft(row, string(emptyCell)+string(O+I+S+Z+L+J+T)) == ""
}

func badRow(y int, row string) error {
	return fmt.Errorf("tetris: row %d is %.32q, not %d cells", y, row, Width)
}
