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
INSERT INTO "boards" VALUES(2,1,'nu-c12dca79dadda1c2',NULL,NULL,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 3], [5, 1]], "emitters": [[1, 5], [3, 2], [4, 4], [5, 5]], "rings": [[2, 5], [5, 2]], "particles": [{"at": [4, 5], "charge": "+"}, {"at": [3, 5], "charge": "-"}]}');
INSERT INTO "boards" VALUES(2,2,'nu-f21b623d7130811b',NULL,NULL,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 1], [4, 2]], "emitters": [[3, 3], [5, 1], [5, 3], [5, 4]], "rings": [[1, 4], [3, 5]], "particles": [{"at": [4, 5], "charge": "-"}, {"at": [3, 4], "charge": "-"}]}');
INSERT INTO "boards" VALUES(3,1,'nu-489e26c461c28143',NULL,NULL,'{"game": "nucleus", "size": "5x5", "particles": 2, "emitters": 4, "walls": 2, "emitters_block": false, "vacated_cells_free": true}','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[4, 1], [5, 4]], "emitters": [[4, 2], [3, 5], [5, 3], [2, 3]], "rings": [[2, 4], [5, 2]], "particles": [{"at": [4, 4], "charge": "-"}, {"at": [3, 4], "charge": "+"}]}');
CREATE TABLE configurations (
    id INTEGER PRIMARY KEY,
    definition_json TEXT NOT NULL UNIQUE
);
INSERT INTO "configurations" VALUES(1,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "reference", "limit": 1, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(2,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "reference", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(3,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "sat", "limit": 1, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(4,'{"count_plans": false, "emitters_block": null, "encoding": "lean", "engine": "sat", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(5,'{"count_plans": false, "emitters_block": true, "encoding": "lean", "engine": "reference", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(6,'{"count_plans": false, "emitters_block": null, "encoding": "textbook", "engine": "cpsat", "limit": 2, "max_pulses": 2, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
INSERT INTO "configurations" VALUES(7,'{"count_plans": false, "emitters_block": null, "encoding": "textbook", "engine": "cpsat", "limit": 2, "max_pulses": 200, "parameters": {}, "particle_order": null, "vacated_cells_free": null}');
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
INSERT INTO "sessions" VALUES(1,'2026-12-31T16:24:41+00:00','2026-12-31T16:24:42+00:00','A stored run','','name = "A stored run"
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
','{}',14,0,'{"boxsolve": "0.1.0", "python": "3.11.7", "ortools": "9.15.6755", "python-sat": "1.9.dev27", "numba": "0.68.1", "numpy": "2.4.6", "networkx": "3.6.1", "distributed": "2026.11.0", "sqlite": "3.40.1"}','[{"host": "example", "system": "Linux 7.3.0-fc-v793", "processor": "AMD EPYC", "cores": 2, "memory_gb": 23.5, "jobs": 1}]');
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
INSERT INTO "trials" VALUES(1,1,1,1,'timeout','unknown','reference: its answer is not proved complete',1.80189000047903391532e-04,3.12143500000000226335e-03,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"layouts":2}',1,NULL,'|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,1,2,1,'ok','unique',NULL,8.08936999987963645253e-04,1.05336099999999918686e-03,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":true,"finished_by":"reference"}','{"layouts":120}',1,1,'cf9e640e6f5f6d00|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,1,3,1,'timeout','unknown','sat: its answer is not proved complete',1.15693499992630677297e-03,1.32134099999999671259e-03,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"build_seconds":0.0011080730000685435,"solves":1,"solve_seconds":3.075500001159526e-05,"conflicts":0,"branches":0,"variables":45,"clauses":74}',1,NULL,'|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,1,4,1,'ok','unique',NULL,0.000758972000085123,9.59911000000000791398e-04,'bb-f4f9e067114d531d',NULL,'{"solutions":1,"complete":true,"finished_by":"sat"}','{"build_seconds":0.0007331640001666528,"solves":2,"solve_seconds":1.1155999914080894e-05,"conflicts":0,"branches":0,"variables":45,"clauses":74}',1,1,'cf9e640e6f5f6d00|r1c1 r1c3','example',1);
INSERT INTO "trials" VALUES(1,2,1,1,'timeout','unknown','reference: its answer is not proved complete',3.43221999969500757288e-04,4.30993000000004511385e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"layouts":59}',1,NULL,'|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(1,2,2,1,'ok','unique',NULL,0.000735345999942183,8.35685999999995210441e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":true,"finished_by":"reference"}','{"layouts":120}',1,1,'4bdd87ececb5b2c2|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(1,2,3,1,'timeout','unknown','sat: its answer is not proved complete',9.06110999949305551126e-04,9.75966000000001721037e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":false,"finished_by":null}','{"build_seconds":0.0008606140000892992,"solves":1,"solve_seconds":2.7681000005941314e-05,"conflicts":0,"branches":0,"variables":42,"clauses":68}',1,NULL,'|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(1,2,4,1,'ok','unique',NULL,6.67906999979095417074e-04,7.45672000000002777042e-04,'bb-482827d81718dac9',NULL,'{"solutions":1,"complete":true,"finished_by":"sat"}','{"build_seconds":0.0006437590000132332,"solves":2,"solve_seconds":9.774999966793985e-06,"conflicts":0,"branches":0,"variables":42,"clauses":68}',1,1,'4bdd87ececb5b2c2|r2c1 r3c2','example',1);
INSERT INTO "trials" VALUES(2,1,2,1,'ok','impossible',NULL,1.07171800004834949504e-03,3.45325999999999966316e-03,'nu-c12dca79dadda1c2',NULL,'{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":65}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(2,1,5,1,'ok','impossible',NULL,3.03993000102309451904e-04,3.59836000000002265153e-04,'nu-f96f4ca849252d76','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 3], [5, 1]], "emitters": [[1, 5], [3, 2], [4, 4], [5, 5]], "rings": [[2, 5], [5, 2]], "particles": [{"at": [4, 5], "charge": "+"}, {"at": [3, 5], "charge": "-"}], "rules": {"emitters_block": true, "vacated_cells_free": true}}','{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":17}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(2,2,2,1,'ok','impossible',NULL,6.90530000042599567677e-04,7.24280000000007695426e-04,'nu-f21b623d7130811b',NULL,'{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":47}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(2,2,5,1,'ok','impossible',NULL,7.697499995629186742e-05,1.02683000000006185992e-04,'nu-bcf0388adecfba72','{"game": "nucleus", "rows": 5, "cols": 5, "walls": [[1, 1], [4, 2]], "emitters": [[3, 3], [5, 1], [5, 3], [5, 4]], "rings": [[1, 4], [3, 5]], "particles": [{"at": [4, 5], "charge": "-"}, {"at": [3, 4], "charge": "-"}], "rules": {"emitters_block": true, "vacated_cells_free": true}}','{"par":null,"plan":null,"budget":null,"shortest_plans":0,"no_plan_within":null,"finished_by":"reference"}','{"states":4}',4611686018427387904,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(3,1,6,1,'timeout','unknown','cpsat: no plan within 2 pulses',1.80212589999655392603e-02,1.52879920000000835145e-02,'nu-489e26c461c28143',NULL,'{"par":null,"plan":null,"budget":null,"shortest_plans":null,"no_plan_within":2,"finished_by":null}','{"build_seconds":0.005145454999933463,"solve_seconds":0.012806040000100438,"solves":3,"conflicts":0,"branches":0,"deterministic_time":0.00025584,"variables":147,"clauses":463}',3,NULL,NULL,'example',1);
INSERT INTO "trials" VALUES(3,1,7,1,'ok','fair',NULL,9.96885089999750562128e-02,9.91096080000000156928e-02,'nu-489e26c461c28143',NULL,'{"par":6,"plan":"BDDDDB","budget":9,"shortest_plans":null,"no_plan_within":null,"finished_by":"cpsat"}','{"build_seconds":0.020725943000115876,"solve_seconds":0.07870370999989973,"solves":7,"conflicts":162,"branches":1902,"deterministic_time":0.012891857415455892,"variables":347,"clauses":1379}',6,6,NULL,'example',1);
COMMIT;
