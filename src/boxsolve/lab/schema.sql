-- The database of one run, version 2. Columns that end in _json hold JSON.

-- What every trial shares: task, seed, time_limit, cpu_limit and memory_limit. Also solvers (the
-- command of each, by name), labels, the folder and count of the latest start, and caveats (warnings
-- for whoever resumes the run).
CREATE TABLE experiment (
    key TEXT PRIMARY KEY,
    value_json TEXT NOT NULL
);

-- One for each time that the run was started or resumed.
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,          -- ISO 8601, in UTC
    finished TEXT,                  -- NULL while it runs, and if it was stopped
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    spec TEXT NOT NULL,
    plugins_json TEXT NOT NULL,     -- each plugin's code, by name
    planned INTEGER NOT NULL,       -- the trials that its spec asks for
    kept INTEGER NOT NULL,          -- those of them that earlier sessions had done
    versions_json TEXT NOT NULL,    -- those machines' versions, with commas between any that differ
    hardware_json TEXT NOT NULL     -- a list of the machines that ran trials, each with its versions
);

-- A shape of random boards, or a file.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    preset TEXT
);

-- A value for every key of [vary], and a solver_seed.
CREATE TABLE configurations (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE
);

-- A puzzle as it was drawn or read.
CREATE TABLE boards (
    source INTEGER NOT NULL REFERENCES sources,
    number INTEGER NOT NULL,        -- its place in the source, from 1
    board_id TEXT NOT NULL,
    name TEXT,
    draws INTEGER,                  -- for fit_only: the random boards that it took to find it
    traits_json TEXT NOT NULL,      -- its game, size, counts and rule options
    puzzle_json TEXT NOT NULL,
    PRIMARY KEY (source, number)
) WITHOUT ROWID;

CREATE TABLE trials (
    source INTEGER NOT NULL REFERENCES sources,
    number INTEGER NOT NULL,        -- there is no such board if it could not be drawn or read
    configuration INTEGER NOT NULL REFERENCES configurations,
    repeat INTEGER NOT NULL,        -- from 1
    status TEXT NOT NULL,           -- ok, timeout, error, crashed or disagreement, before the answers
                                    -- of different trials are compared
    verdict TEXT,
    message TEXT,
    seconds REAL,
    cpu_seconds REAL,
    puzzle_id TEXT,
    puzzle_json TEXT,               -- NULL where the trial leaves the board as it is
    findings_json TEXT NOT NULL,
    statistics_json TEXT NOT NULL,
    claim_least INTEGER,            -- bounds on par, or on a box's number of solutions
    claim_most INTEGER,
    claim_detail TEXT,              -- SUMMARY|ANSWER|ANSWER..., any of which may be missing. A summary
                                    -- is equal for all engines, and answers beside one are all there are
    host TEXT NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions,
    PRIMARY KEY (source, number, configuration, repeat)
) WITHOUT ROWID;
