-- A run as boxsolve 0.2.0 stored it.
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
INSERT INTO "boards" VALUES(2,1,'nu-c12dca79dadda1c2',NULL,NULL,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 3], [5, 1]], "emitters": [[1, 5], [3, 2], [4, 4], [5, 5]], "rings": [[2, 5], [5, 2]], "particles": [{"at": [4, 5], "charge": "+"}, {"at": [3, 5], "charge": "-"}]}');
INSERT INTO "boards" VALUES(2,2,'nu-f21b623d7130811b',NULL,NULL,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 1], [4, 2]], "emitters": [[3, 3], [5, 1], [5, 3], [5, 4]], "rings": [[1, 4], [3, 5]], "particles": [{"at": [4, 5], "charge": "-"}, {"at": [3, 4], "charge": "-"}]}');
INSERT INTO "boards" VALUES(3,1,'nu-489e26c461c28143',NULL,NULL,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[4, 1], [5, 4]], "emitters": [[4, 2], [3, 5], [5, 3], [2, 3]], "rings": [[2, 4], [5, 2]], "particles": [{"at": [4, 4], "charge": "-"}, {"at": [3, 4], "charge": "+"}]}');
CREATE TABLE configurations (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE
);
INSERT INTO "configurations" VALUES(1,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "reference", "limit": 1, "max_pulses": 200, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(2,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "reference", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(3,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "sat", "limit": 1, "max_pulses": 200, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(4,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "sat", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(5,'{"count_plans": false, "emitters_block": true, "encoding": "lean", "engine": "reference", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(6,'{"count_plans": false, "emitters_block": null, "encoding": "textbook", "engine": "cpsat", "limit": 2, "max_pulses": 2, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(7,'{"count_plans": false, "emitters_block": null, "encoding": "textbook", "engine": "cpsat", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "solver_seed": null, "vacated_cells_free": null}');
CREATE TABLE experiment (
    key TEXT PRIMARY KEY,
    value_json TEXT NOT NULL
);
INSERT INTO "experiment" VALUES('task','"solve"');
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
INSERT INTO "sessions" VALUES(1,'2026-12-31T16:24:43+00:00','2026-12-31T16:24:43+00:00','A stored run','','name = "A stored run"
seed = 3

[[instances]]
game = "blackbox"
size = "4x4"
atoms = 2
count = 2
vary = { engine = ["reference", "sat"], limit = [1, 2] }

[[instances]]
game = "nucleus"
count = 2
fit_only = false
vary = { engine = "reference", emitters_block = [false, true] }

[[instances]]
files = "pack.jsonl"
vary = { engine = "cpsat", encoding = "textbook", max_pulses = [2, 200] }
','{}',14,0,'{"boxsolve": "0.2.0", "python": "3.11.7", "ortools": "9.15.6755", "python-sat": "1.9.dev27", "numba": "0.68.1", "numpy": "2.4.6", "networkx": "3.6.1", "distributed": "2026.11.0", "sqlite": "3.40.1"}','[{"host": "example", "system": "Linux 7.3.0-fc-v793", "processor": "AMD EPYC", "cores": 2, "memory_gb": 23.5, "jobs": 1, "versions": {"boxsolve": "0.2.0", "python": "3.11.7", "ortools": "9.15.6755", "python-sat": "1.9.dev27", "numba": "0.68.1", "numpy": "2.4.6", "networkx": "3.6.1", "distributed": "2026.11.0", "sqlite": "3.40.1"}}]');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    preset TEXT
);
INSERT INTO "sources" VALUES(1,'{"fit_only": false, "game": "blackbox", "shape": {"atoms": 2, "size": "4x4"}}','Black Box 4x4, 2 atoms',NULL);
INSERT INTO "sources" VALUES(2,'{"fit_only": false, "game": "nucleus", "shape": {"emitters": 4, "emitters_block": false, "particles": 2, "size": "5x5", "vacated_cells_free": true, "walls": 2}}','Nucleus 5x5, 2 particles, 4 emitters, 2 walls',NULL);
INSERT INTO "sources" VALUES(3,'{"file": "pack.jsonl"}','pack.jsonl',NULL);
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
INSERT INTO "trials" VALUES(1,1,1,1,'ok','unknown','reference: its answer is not proved complete',1.03814999988571798894e-04,9.4553100000000014913e-03,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"layouts":2}',1,NULL,'|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,1,2,1,'ok','unique',NULL,5.84222000043155276216e-04,7.72030999999999412164e-04,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":true,"finished_by":"reference"}','{"layouts":120}',1,1,'cf9e640e6f5f6d00|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,1,3,1,'ok','unknown','sat: its answer is not proved complete',9.62045000051148235797e-04,1.12802199999999935853e-03,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"build_seconds":0.0009199019999641678,"solves":1,"solve_seconds":2.639900003487128e-05,"conflicts":0,"branches":0,"variables":45,"clauses":74}',1,NULL,'|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,1,4,1,'ok','unique',NULL,5.50251000049684080295e-04,6.9605799999999939942e-04,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":true,"finished_by":"sat"}','{"build_seconds":0.0005282660000602846,"solves":2,"solve_seconds":1.007599996682984e-05,"conflicts":0,"branches":0,"variables":45,"clauses":74}',1,1,'cf9e640e6f5f6d00|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,2,1,1,'ok','unknown','reference: its answer is not proved complete',2.27679999966312607284e-04,3.2166899999999665205e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"layouts":59}',1,NULL,'|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(1,2,2,1,'ok','unique',NULL,4.74678000045969383791e-04,5.80654999999999366089e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":true,"finished_by":"reference"}','{"layouts":120}',1,1,'4bdd87ececb5b2c2|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(1,2,3,1,'ok','unknown','sat: its answer is not proved complete',0.000542859999995926,6.62427999999999628233e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"build_seconds":0.00052146799998809,"solves":1,"solve_seconds":7.870999979786575e-06,"conflicts":0,"branches":0,"variables":42,"clauses":68}',1,NULL,'|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(1,2,4,1,'ok','unique',NULL,6.60053999922638467978e-04,7.9856100000000318495e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":true,"finished_by":"sat"}','{"build_seconds":0.0006237210000108462,"solves":2,"solve_seconds":2.0719999952234502e-05,"conflicts":0,"branches":0,"variables":42,"clauses":68}',1,1,'4bdd87ececb5b2c2|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(2,1,2,1,'ok','impossible',NULL,6.12763999924936797469e-04,0.000664981000000002,'nu-c12dca79dadda1c2',NULL,'{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":65}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(2,1,5,1,'ok','impossible',NULL,2.56772999932763923425e-04,2.67119200000000278638e-03,'nu-f96f4ca849252d76','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 3], [5, 1]], "emitters": [[1, 5], [3, 2], [4, 4], [5, 5]], "rings": [[2, 5], [5, 2]], "particles": [{"at": [4, 5], "charge": "+"}, {"at": [3, 5], "charge": "-"}], "rules": {"emitters_block": true, "vacated_cells_free": true}}','{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":17}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(2,2,2,1,'ok','impossible',NULL,4.24442999928942299447e-04,4.95177999999998896818e-04,'nu-f21b623d7130811b',NULL,'{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":47}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(2,2,5,1,'ok','impossible',NULL,1.15603000040209735743e-04,1.9152500000000488578e-04,'nu-bcf0388adecfba72','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 1], [4, 2]], "emitters": [[3, 3], [5, 1], [5, 3], [5, 4]], "rings": [[1, 4], [3, 5]], "particles": [{"at": [4, 5], "charge": "-"}, {"at": [3, 4], "charge": "-"}], "rules": {"emitters_block": true, "vacated_cells_free": true}}','{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":4}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(3,1,6,1,'ok','unknown','cpsat: no plan within 2 pulses',5.780540999921868206e-03,6.05636200000003732668e-03,'nu-489e26c461c28143',NULL,'{"par":null,"plan":null,"budget":null,"shortest_plans":null,"no_plan_within":2,"finished_by":null}','{"build_seconds":0.0033738900000344074,"solve_seconds":0.002347813000028509,"solves":3,"conflicts":13,"branches":21,"deterministic_time":0.00010373,"variables":147,"clauses":463}',3,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(3,1,7,1,'ok','fair',NULL,3.57356479998998111113e-02,3.6719887999999978323e-02,'nu-489e26c461c28143',NULL,'{"par":6,"plan":"BDDADB","budget":9,"shortest_plans":null,"no_plan_within":null,"finished_by":"cpsat"}','{"build_seconds":0.021161400999972102,"solve_seconds":0.014439325000012104,"solves":7,"conflicts":398,"branches":1242,"deterministic_time":0.0052514,"variables":347,"clauses":1379}',6,6,NULL,'example',1);
COMMIT;
