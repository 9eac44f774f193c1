-- A run as schema version 1 stores it. It must stay readable, so it is never written anew.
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
INSERT INTO "boards" VALUES(1,1,'bb-dd619c4a81e48fa2',NULL,NULL,'{"game": "blackbox", "size": "4x4", "atoms": 2}','{"game": "blackbox", "rows": 4, "cols": 4, "atom_count": 2, "top": [1, 2, "H", "H"], "right": [3, 4, "R", "H"], "bottom": [1, "R", "H", "H"], "left": [3, 4, 2, "H"], "atoms": [[4, 3], [4, 4]]}');
INSERT INTO "boards" VALUES(1,2,'bb-1936507dae8aa6d2',NULL,NULL,'{"game": "blackbox", "size": "4x4", "atoms": 2}','{"game": "blackbox", "rows": 4, "cols": 4, "atom_count": 2, "top": ["H", 1, 2, 3], "right": [4, 1, 2, "H"], "bottom": ["R", "H", "R", 3], "left": [4, "R", "H", "R"], "atoms": [[3, 1], [4, 2]]}');
INSERT INTO "boards" VALUES(2,1,'nu-dab012714e9ad788',NULL,7,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 3], [5, 2]], "emitters": [[2, 3], [3, 1], [4, 4], [5, 5]], "rings": [[3, 3], [5, 4]], "particles": [{"at": [4, 1], "charge": "-"}, {"at": [4, 2], "charge": "+"}]}');
INSERT INTO "boards" VALUES(2,2,'nu-f82505a6b324c4ce',NULL,3,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[5, 1], [5, 4]], "emitters": [[1, 3], [2, 5], [3, 1], [5, 5]], "rings": [[1, 1], [4, 3]], "particles": [{"at": [3, 2], "charge": "+"}, {"at": [4, 4], "charge": "-"}]}');
CREATE TABLE configurations (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE
);
INSERT INTO "configurations" VALUES(1,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "reference", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(2,'{"count_plans": false, "emitters_block": true, "encoding": "lean", "engine": "reference", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
CREATE TABLE experiment (
    key TEXT PRIMARY KEY,
    value_json TEXT NOT NULL
);
INSERT INTO "experiment" VALUES('task','"solve"');
INSERT INTO "experiment" VALUES('seed','1');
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
INSERT INTO "sessions" VALUES(1,'2026-12-25T06:46:17+00:00','2026-12-25T06:46:22+00:00','old','','seed = 1

[[instances]]
game = "blackbox"
size = 4
atoms = 2
count = 2
vary.engine = "reference"

[[instances]]
game = "nucleus"
fit_only = true
count = 2
vary = { engine = "reference", emitters_block = [false, true] }
','{}',6,0,'{"boxsolve": "0.1.0", "python": "3.11.7", "ortools": "9.15.6755", "python-sat": "1.9.dev27", "numba": "0.68.1", "numpy": "2.4.6", "networkx": "3.6.1", "distributed": "2026.11.0", "sqlite": "3.40.1"}','[{"host": "example", "system": "Linux", "processor": "x86_64", "cores": 2, "memory_gb": 8.0, "jobs": 2}]');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    preset TEXT
);
INSERT INTO "sources" VALUES(1,'{"fit_only": false, "game": "blackbox", "shape": {"atoms": 2, "size": "4x4"}}','Black Box 4x4, 2 atoms',NULL);
INSERT INTO "sources" VALUES(2,'{"fit_only": true, "game": "nucleus", "shape": {"emitters": 4, "emitters_block": false, "particles": 2, "size": "5x5", "vacated_cells_free": true, "walls": 2}}','Nucleus 5x5, 2 particles, 4 emitters, 2 walls, fit only',NULL);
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
INSERT INTO "trials" VALUES(1,1,1,1,'ok','unique',NULL,2.07028360000549582764e-02,0.002946697,'bb-dd619c4a81e48fa2',NULL,'{"solutions":1,"complete":true,"finished_by":"reference"}','{"layouts":120}',1,1,'926c20cb9aa55204','example',1);
INSERT INTO "trials" VALUES(1,2,1,1,'ok','unique',NULL,7.1129500020106206648e-04,2.97742400000000628779e-03,'bb-1936507dae8aa6d2',NULL,'{"solutions":1,"complete":true,"finished_by":"reference"}','{"layouts":120}',1,1,'3efa46157c052d16','example',1);
INSERT INTO "trials" VALUES(2,1,1,1,'ok','fair',NULL,2.4767500008238130249e-04,3.32251999999977343236e-04,'nu-dab012714e9ad788',NULL,'{"par":4,"plan":"BBAA","budget":7,"shortest_plans":3,"no_plan_within":null,"finished_by":"reference"}','{"states":25}',4,4,'3','example',1);
INSERT INTO "trials" VALUES(2,1,2,1,'ok','fair',NULL,2.08190999728685710579e-04,2.88461000000017619981e-04,'nu-c25f971e9b1d4cf1','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 3], [5, 2]], "emitters": [[2, 3], [3, 1], [4, 4], [5, 5]], "rings": [[3, 3], [5, 4]], "particles": [{"at": [4, 1], "charge": "-"}, {"at": [4, 2], "charge": "+"}], "rules": {"emitters_block": true, "vacated_cells_free": true}}','{"par":5,"plan":"BAABA","budget":8,"shortest_plans":6,"no_plan_within":null,"finished_by":"reference"}','{"states":13}',5,5,'6','example',1);
INSERT INTO "trials" VALUES(2,2,1,1,'ok','fair',NULL,2.94941669999388977885e-02,2.42033099999994227857e-03,'nu-f82505a6b324c4ce',NULL,'{"par":7,"plan":"CCDBBDC","budget":10,"shortest_plans":1,"no_plan_within":null,"finished_by":"reference"}','{"states":196}',7,7,'1','example',1);
INSERT INTO "trials" VALUES(2,2,2,1,'ok','fair',NULL,1.74838999964777030982e-03,1.81550499999993952826e-03,'nu-c3a3180e785125c6','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[5, 1], [5, 4]], "emitters": [[1, 3], [2, 5], [3, 1], [5, 5]], "rings": [[1, 1], [4, 3]], "particles": [{"at": [3, 2], "charge": "+"}, {"at": [4, 4], "charge": "-"}], "rules": {"emitters_block": true, "vacated_cells_free": true}}','{"par":7,"plan":"CCDBBDC","budget":10,"shortest_plans":1,"no_plan_within":null,"finished_by":"reference"}','{"states":141}',7,7,'1','example',1);
COMMIT;
