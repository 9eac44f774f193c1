% Nucleus: a plan of at most `horizon` pulses. Rows and columns count from 1 at the top left.

include "table.mzn";

int: rows;
int: cols;
int: horizon;
bool: emitters_block;
bool: vacated_cells_free;

% Cells are numbered along the rows from 1.
set of int: CELL = 1..rows * cols;
set of CELL: walls;
set of CELL: rings;
array[int] of CELL: emitter;
array[int] of CELL: start;
array[int] of int: charge;  % -1 steps toward the fired emitter, and 1 away from it

% Under a variant: the cell that a particle tries to enter, or 0 for one off the grid, for each charge
% (negative first), emitter and cell in turn. Under the standard rules it is empty.
array[int] of int: variant;

set of int: PARTICLE = index_set(start);
set of int: PULSE = 1..horizon;
int: REST = 0;  % what a pulse fires once a short plan is over
set of int: CHOICE = REST..length(emitter);

array[PULSE] of var CHOICE: fire;
array[0..horizon, PARTICLE] of var CELL: at;
array[PULSE, PARTICLE] of var CELL: wish;

function int: row(CELL: cell) = (cell - 1) div cols + 1;
function int: col(CELL: cell) = (cell - 1) mod cols + 1;
function int: sign(int: n) = max(-1, min(n, 1));

test is_open(CELL: cell) =
  not (cell in walls) /\ not (emitters_block /\ exists(e in emitter)(e = cell));

% The standard aim: along the axis on which the emitter is further, or on a tie along the row.
function int: aim(CELL: cell, int: q, CELL: source) =
  let {
    int: down = row(cell) - row(source);
    int: across = col(cell) - col(source);
    bool: along_row = abs(across) >= abs(down);
    int: r = row(cell) + if along_row then 0 else q * sign(down) endif;
    int: c = col(cell) + if along_row then q * sign(across) else 0 endif;
  } in
  if r in 1..rows /\ c in 1..cols then (r - 1) * cols + c else 0 endif;

% Where a particle on its own goes.
function int: step(CELL: cell, int: q, int: e) =
  let {
    int: next =
      if length(variant) = 0 then aim(cell, q, emitter[e])
      else variant[((q > 0) * length(emitter) + e - 1) * card(CELL) + cell] endif;
  } in
  if next = 0 then cell elseif is_open(next) then next else cell endif;

% Rows of a cell, a choice, and the cell that a particle of charge q then wants.
function array[int, int] of int: wishes(int: q) =
  array2d(1..card(CELL) * card(CHOICE), 1..3, [
    [cell, e, if e = REST then cell else step(cell, q, e) endif][column]
    | cell in CELL, e in CHOICE, column in 1..3
  ]);

% Earlier particles have had their turn, and later ones have not.
predicate blocked(PULSE: t, PARTICLE: p) =
  exists(o in PARTICLE where o < p)(wish[t, p] = at[t, o])
  \/ exists(o in PARTICLE where o > p \/ (o < p /\ not vacated_cells_free))(wish[t, p] = at[t - 1, o]);

constraint forall(p in PARTICLE)(at[0, p] = start[p] /\ at[horizon, p] in rings);

constraint forall(p in PARTICLE)(
  let { array[int, int] of int: allowed = wishes(charge[p]) } in
  forall(t in PULSE)(
    table([at[t - 1, p], fire[t], wish[t, p]], allowed)
    /\ at[t, p] = [wish[t, p], at[t - 1, p]][1 + blocked(t, p)]
  )
);

constraint forall(t in 2..horizon)(fire[t - 1] = REST -> fire[t] = REST);

solve :: int_search(fire, input_order, indomain_min) satisfy;

array[int] of string: letter = ["A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L"];
output ["plan: "] ++ [letter[fix(fire[t])] | t in PULSE where fix(fire[t]) != REST] ++ ["\n"];
