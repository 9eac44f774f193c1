% Black Box. Rows and columns count from 1 at the top left.
%
% Wherever a ray may be, and whichever way it faces, a variable holds its fate: the port by which it
% will leave, or HIT. What the ray sees in front says whose fate it shares.

int: rows;
int: cols;
int: least_atoms;
int: most_atoms;
bool: reflection_first;  % at a port, an atom on a front diagonal outranks one straight ahead

% Ports are numbered along the top, right, bottom and left, each from left to right or top to bottom.
set of int: PORT = 1..2 * (rows + cols);
int: HIT = 0;
int: UNFIRED = -1;

% Each port's result: HIT, UNFIRED, or the port at which its ray leaves. A reflection has its own.
array[PORT] of int: result;

% Layouts that do not count, each a set of cells numbered along the rows from 1.
array[int] of set of int: excluded;

set of int: ROW = 1..rows;
set of int: COL = 1..cols;
enum HEADING = {North, East, South, West};
array[HEADING] of int: down = [-1, 0, 1, 0];
array[HEADING] of int: across = [0, 1, 0, -1];
array[HEADING] of HEADING: right = [East, South, West, North];
array[HEADING] of HEADING: left = [West, North, East, South];

array[ROW, COL] of var bool: atom;
array[ROW, COL, HEADING] of var HIT..max(PORT): fate;

function var bool: atom_at(int: r, int: c) =
  if r in ROW /\ c in COL then atom[r, c] else false endif;

% The port that stands on a cell just outside the box.
function int: port_at(int: r, int: c) =
  if r = 0 then c
  elseif c = cols + 1 then cols + r
  elseif r = rows + 1 then cols + rows + c
  else 2 * cols + rows + r endif;

function var int: fate_on_advancing(int: r, int: c, HEADING: h) =
  let { int: r2 = r + down[h]; int: c2 = c + across[h] } in
  if r2 in ROW /\ c2 in COL then fate[r2, c2, h] else port_at(r2, c2) endif;

% A ray's fate, given those that it would have on turning right, left and round, and on seeing
% atoms both ahead and on a diagonal.
predicate follows(
  int: r, int: c, HEADING: h,
  var int: own, var int: rightward, var int: leftward, var int: back, int: both
) =
  let {
    int: r2 = r + down[h];
    int: c2 = c + across[h];
    var bool: ahead = atom_at(r2, c2);
    var bool: on_left = atom_at(r2 + down[left[h]], c2 + across[left[h]]);
    var bool: on_right = atom_at(r2 + down[right[h]], c2 + across[right[h]]);
    var 1..8: sight = 1 + on_left + 2 * on_right + 4 * ahead;
  } in
  own = [fate_on_advancing(r, c, h), rightward, leftward, back, HIT, both, both, both][sight];

% A ray that would turn while still at its port is a reflection.
predicate fired(int: r, int: c, HEADING: h) =
  let { int: p = port_at(r, c); int: both = if reflection_first then p else HIT endif } in
  if result[p] = UNFIRED then true else follows(r, c, h, result[p], p, p, p, both) endif;

constraint sum(atom) in least_atoms..most_atoms;

constraint forall(r in ROW, c in COL, h in HEADING)(
  follows(
    r, c, h,
    fate[r, c, h], fate[r, c, right[h]], fate[r, c, left[h]], fate[r, c, left[left[h]]], HIT
  )
);

constraint forall(c in COL)(fired(0, c, South) /\ fired(rows + 1, c, North));
constraint forall(r in ROW)(fired(r, 0, East) /\ fired(r, cols + 1, West));

constraint forall(layout in excluded)(
  exists(r in ROW, c in COL)(atom[r, c] != ((r - 1) * cols + c in layout))
);

solve :: bool_search(array1d(atom), dom_w_deg, indomain_max) satisfy;

output ["atoms:"] ++ [" r\(r)c\(c)" | r in ROW, c in COL where fix(atom[r, c])] ++ ["\n"];
