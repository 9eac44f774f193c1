-- A run as boxsolve 0.1.0 stored it.
PRAGMA application_id = 1114601555;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE boards (
    source INTEGER NOT NULL REFERENCES sources,
    number INTEGER NOT NULL,
    board_id TEXT NOT NULL,
    name TEXT,
    draws INTEGER,
    traits_json TEXT NOT NULL,
    puzzle_json TEXT NOT NULL,
    PRIMARY KEY (source, number)
) WITHOUT ROWID;
INSERT INTO "boards" VALUES(1,1,'bb-f4f9e067114d531d',NULL,NULL,'{"game": "blackbox", "size": "4x4", "atoms": 2}','{"game": "blackbox", "rows": 4, "cols": 4, "atom_count": 2, "top": ["H", "R", "H", "R"], "right": ["H", 1, 2, 3], "bottom": ["H", "R", "H", 1], "left": ["H", "R", 2, 3], "atoms": [[1, 1], [1, 3]]}');
INSERT INTO "boards" VALUES(1,2,'bb-482827d81718dac9',NULL,NULL,'{"game": "blackbox", "size": "4x4", "atoms": 2}','{"game": "blackbox", "rows": 4, "cols": 4, "atom_count": 2, "top": ["H", 1, 2, 3], "right": [1, 2, "H", 4], "bottom": [5, "H", 4, 3], "left": ["R", "H", "R", 5], "atoms": [[2, 1], [3, 2]]}');
CREATE TABLE configurations (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE
);
INSERT INTO "configurations" VALUES(1,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "auto", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
CREATE TABLE experiment (
    key TEXT PRIMARY KEY,
    value_json TEXT NOT NULL
);
INSERT INTO "experiment" VALUES('task','"grade"');
INSERT INTO "experiment" VALUES('seed','3');
INSERT INTO "experiment" VALUES('time_limit','60.0');
INSERT INTO "experiment" VALUES('memory_limit','4.0');
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    finished TEXT,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    spec TEXT NOT NULL,
    plugins_json TEXT NOT NULL,
    planned INTEGER NOT NULL,
    kept INTEGER NOT NULL,
    versions_json TEXT NOT NULL,
    hardware_json TEXT NOT NULL
);
INSERT INTO "sessions" VALUES(1,'2026-12-31T16:24:43+00:00','2026-12-31T16:24:49+00:00','grade','','task = "grade"
seed = 3
instances = { game = "blackbox", size = "4x4", atoms = 2, count = 2 }
','{}',2,0,'{"boxsolve": "0.1.0", "python": "3.11.7", "ortools": "9.15.6755", "python-sat": "1.9.dev27", "numba": "0.68.1", "numpy": "2.4.6", "networkx": "3.6.1", "distributed": "2026.11.0", "sqlite": "3.40.1"}','[{"host": "example", "system": "Linux 7.3.0-fc-v793", "processor": "AMD EPYC", "cores": 2, "memory_gb": 23.5, "jobs": 1}]');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    preset TEXT
);
INSERT INTO "sources" VALUES(1,'{"fit_only": false, "game": "blackbox", "shape": {"atoms": 2, "size": "4x4"}}','Black Box 4x4, 2 atoms',NULL);
CREATE TABLE trials (
    source INTEGER NOT NULL REFERENCES sources,
    number INTEGER NOT NULL,
    configuration INTEGER NOT NULL REFERENCES configurations,
    repeat INTEGER NOT NULL,
    status TEXT NOT NULL,
    verdict TEXT,
    message TEXT,
    seconds REAL,
    cpu_seconds REAL,
    puzzle_id TEXT,
    puzzle_json TEXT,
    findings_json TEXT NOT NULL,
    statistics_json TEXT NOT NULL,
    claim_least INTEGER,
    claim_most INTEGER,
    claim_detail TEXT,

    host TEXT NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions,
    PRIMARY KEY (source, number, configuration, repeat)
) WITHOUT ROWID;
INSERT INTO "trials" VALUES(1,1,1,1,'ok','unique',NULL,1.78908899999896675581e-03,1.78813600000005124002e-03,'bb-f4f9e067114d531d',NULL,'{"grade":"easy","score":31.5,"proof_steps":5,"proof_work":6,"hardest_step":2,"steps_on_offer":7.0,"narrow_steps":0,"searching":1.75,"player_guesses":3.625,"player_backups":0.0,"misleading_ports":0.0,"false_tips":1}','{"nodes":5}',NULL,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(1,2,1,1,'ok','unique',NULL,0.00287752199994884,2.87770100000006578966e-03,'bb-482827d81718dac9',NULL,'{"grade":"easy","score":31.2,"proof_steps":5,"proof_work":6,"hardest_step":2,"steps_on_offer":8.0,"narrow_steps":0,"searching":1.333,"player_guesses":3.375,"player_backups":0.0,"misleading_ports":0.0,"false_tips":0}','{"nodes":5}',NULL,NULL,NULL,'example',1);
COMMIT;
