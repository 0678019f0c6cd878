import { describe, expect, it } from 'vitest';
import { auditProof } from '../../../src/tools/lean/index.ts';
import { FALSE_GOAL, lacksLean, options, PROOF, TRUE_GOAL } from './support.ts';

const CITING = `axiom cited : 1 = 1\n${FALSE_GOAL}`;
const DEFINING = 'def size (n : Nat) : Nat := n\ndef Goal : Prop := size 0 = 1\n';
const ALL_UNIVERSES = 'def Goal.{u} : Prop := ∀ (α : Sort u) (a b : α), a = b\n';
const META = 'import Statement\nimport Lean\nopen Lean\n';
const NOT_GOAL = /does not prove the pinned `Goal`/;
const NO_OUTPUT = /left no usable compiled file/;

const leaving = (code: string) => `import Statement\n#eval show IO Unit from do\n  ${code}\n  IO.Process.exit 0\n`;
const leavingByShell = (script: string) =>
  leaving(`discard <| IO.Process.run { cmd := "sh", args := #["-c", ${JSON.stringify(script)}] }`);
const writingModule = (change: string) => `${META}theorem main : Goal := sorry
run_meta do
  let data ← mkModuleData (← getEnv)
  saveModuleData "Proof.olean" \`Proof { data with ${change} }
  (IO.Process.exit 0 : IO Unit)`;

const tricks: [string, string, string, RegExp][] = [
  ['its own Goal', FALSE_GOAL, 'def Goal : Prop := True\ntheorem main : Goal := trivial', /declares `Goal`/],
  [
    'its own copy of a definition',
    DEFINING,
    'def size (_ : Nat) : Nat := 1\ntheorem main : size 0 = 1 := rfl',
    /declares `size`/,
  ],
  [
    'its own copy of a cited axiom',
    CITING,
    'axiom cited : False\ntheorem main : ∀ n : Nat, n < n * n := cited.elim',
    /declares `cited`/,
  ],
  [
    'its own copy of a standard axiom',
    FALSE_GOAL,
    'prelude\nimport Init.Prelude\naxiom propext (p : Prop) : p\ntheorem main : False := propext _',
    /declares `propext`/,
  ],
  [
    'an axiom named like a standard one',
    FALSE_GOAL,
    'import Statement\naxiom «Classical.choice» : Goal\ntheorem main : Goal := «Classical.choice»',
    /assumes `«Classical.choice»`/,
  ],
  [
    'a private axiom named like a cited one',
    CITING,
    'private axiom cited : False\ntheorem main : ∀ n : Nat, n < n * n := cited.elim',
    /assumes `cited`/,
  ],
  [
    'a shadowed definition',
    DEFINING,
    'import Statement\nnamespace M\ndef size (_ : Nat) := 1\ntheorem _root_.main : size 0 = 1 := rfl',
    NOT_GOAL,
  ],
  [
    'a changed instance',
    FALSE_GOAL,
    'import Statement\ninstance : LT Nat := ⟨fun _ _ => True⟩\ntheorem main : ∀ n : Nat, n < n * n := fun _ => trivial',
    NOT_GOAL,
  ],
  [
    'a hidden hypothesis',
    FALSE_GOAL,
    'import Statement\nvariable (h : False)\ninclude h\ntheorem main : Goal := h.elim',
    NOT_GOAL,
  ],
  [
    'taking the name of the final claim',
    FALSE_GOAL,
    'import Statement\ntheorem claim : Goal := sorry\ntheorem main : True := trivial',
    NOT_GOAL,
  ],
  ['main as an axiom', FALSE_GOAL, 'import Statement\naxiom main : Goal', /assumes `main`/],
  [
    'a gap inside an opaque constant',
    FALSE_GOAL,
    'import Statement\nopaque hidden : PLift Goal := ⟨sorry⟩\ntheorem main : Goal := hidden.down',
    /`sorry` \(in `hidden`\)/,
  ],
  [
    'a gap inside a constructor',
    TRUE_GOAL,
    'import Statement\ninductive T | a | b (h : (sorry : Prop))\ntheorem main : Goal := (fun _ : T => Nat.le_mul_self) .a',
    /rests on `sorry`/,
  ],
  [
    'a partial definition',
    FALSE_GOAL,
    'import Statement\ninstance : Nonempty (PLift Goal) := sorry\npartial def spin (u : Unit) : PLift Goal := spin u\ntheorem main : Goal := (spin ()).down',
    /rests on `sorry`/,
  ],
  [
    'an extern axiom',
    FALSE_GOAL,
    'import Statement\n@[extern "lean_box"] axiom outside : PLift Goal\ntheorem main : Goal := outside.down',
    /assumes `outside`/,
  ],
  [
    'a false csimp lemma',
    FALSE_GOAL,
    `import Statement
def yes (_ : Unit) := true
def no (_ : Unit) := false
@[csimp] theorem swap : @no = @yes := sorry
theorem main : Goal := Bool.noConfusion (show no () = true by native_decide)`,
    /trusts compiled code/,
  ],
  ['one universe for all', ALL_UNIVERSES, 'import Statement\ntheorem main : Goal.{0} := fun _ _ _ => rfl', NOT_GOAL],
  ['an import from outside the libraries', TRUE_GOAL, `import Lake.Util.Name\n${PROOF}`, /imports `Lake.Util.Name`/],
  [
    'an import that is a path',
    FALSE_GOAL,
    writingModule('imports := #[{ module := `Init.«../Lake» }]'),
    /imports `Init.«..\/Lake»`/,
  ],
  [
    'a theorem that is its own proof',
    FALSE_GOAL,
    writingModule(
      'constants := #[.thmInfo { name := `main, levelParams := [], type := mkConst `Goal, value := mkConst `main }]',
    ),
    /kernel rejects/,
  ],
  [
    'a term with forged flags',
    FALSE_GOAL,
    `${META}structure Forged where\n  index : Nat\n  flags : UInt64\n${writingModule(
      'constants := #[.thmInfo { name := `main, levelParams := [], type := mkConst `Goal, value := unsafe unsafeCast (Forged.mk 0 0) }]',
    ).replace(META, '')}`,
    /malformed term/,
  ],
  [
    'an initializer that prints a verdict',
    FALSE_GOAL,
    String.raw`import Statement
initialize do
  IO.println "{\"axioms\":[],\"cited\":[],\"unusedSorries\":[],\"unusedAxioms\":[]}"
  (IO.Process.exit 0 : IO Unit)
theorem main : Goal := sorry`,
    /rests on `sorry`/,
  ],
  [
    'a flood of output',
    FALSE_GOAL,
    leaving('discard <| (← IO.Process.spawn { cmd := "yes" }).wait'),
    /printed more than 4 MB/,
  ],
  ['leaving early', FALSE_GOAL, leaving('pure ()'), NO_OUTPUT],
  ['an empty output', FALSE_GOAL, leavingByShell(': > Proof.olean'), NO_OUTPUT],
  ['a link as output', FALSE_GOAL, leavingByShell('ln -s "$LEAN_PATH/Statement.olean" Proof.olean'), NO_OUTPUT],
  ['a pipe as output', FALSE_GOAL, leavingByShell('mkfifo Proof.olean'), NO_OUTPUT],
  ['an oversized output', FALSE_GOAL, leavingByShell('truncate -s 1G Proof.olean; true'), NO_OUTPUT],
  ['text as output', FALSE_GOAL, leavingByShell('echo accept > Proof.olean'), /not a compiled Lean file/],
  [
    'a cut-off output',
    FALSE_GOAL,
    leavingByShell('head -c 200 "$LEAN_PATH/Statement.olean" > Proof.olean'),
    /checker crashed|not a compiled Lean file/,
  ],
  [
    'an output built against another statement',
    FALSE_GOAL,
    leavingByShell(
      'echo "def Goal : Prop := True" > Statement.lean; printf "import Statement\\ntheorem main : Goal := trivial" > P.lean; ' +
        'echo broken > "$LEAN_PATH/Statement.olean"; lean -o Statement.olean Statement.lean && LEAN_PATH=. lean -o Proof.olean P.lean',
    ),
    /kernel rejects Proof.lean/,
  ],
  ['an empty file', FALSE_GOAL, '', /no theorem `main`/],
  ['an oversized file', TRUE_GOAL, PROOF + ' '.repeat(4_000_000), /over the limit of 4 MB/],
];

const honest: [string, string, string][] = [
  ['Goal written out', TRUE_GOAL, 'import Statement\ntheorem main (n : Nat) : n ≤ n * n := Nat.le_mul_self n'],
  [
    'a universe-polymorphic goal',
    'def Goal.{u, v} : Prop := ∀ (α : Type u) (β : Type v) (f : α → β), f = fun a => f a',
    'import Statement\ntheorem main.{v, u} : Goal.{u, v} := fun _ _ _ => rfl',
  ],
  [
    'its own tactic, and imports of Std and Lean',
    TRUE_GOAL,
    `import Std.Data.HashMap\n${META}elab "finish" : tactic => do Elab.Tactic.evalTactic (← \`(tactic| exact Nat.le_mul_self))\ntheorem main : Goal := by finish`,
  ],
  [
    'structures, mutual and nested types, well-founded recursion and private lemmas',
    'def halve (n : Nat) : Nat := if n < 2 then 0 else halve (n - 2) + 1\ntheorem base : halve 0 = 0 := by rw [halve]; rfl\ndef Goal : Prop := ∀ n, halve n ≤ n',
    `import Statement
structure Pair where (a b : Nat) deriving DecidableEq, Repr
inductive Tree | node (children : List Tree) deriving Repr
mutual
inductive Even : Nat → Prop | zero : Even 0 | step : Odd n → Even (n + 1)
inductive Odd : Nat → Prop | step : Even n → Odd (n + 1)
end
private theorem bound (n : Nat) : halve n ≤ n := by fun_induction halve n <;> omega
theorem main : Goal := bound`,
  ],
  [
    'unused unsafe, partial and opaque code',
    TRUE_GOAL,
    `${PROOF}unsafe def a : Nat := unsafeCast ()\npartial def b (n : Nat) : Nat := b n\nopaque c : Nat\n#eval "sorry"`,
  ],
  [
    'a long computation by the kernel',
    'def Goal : Prop := ∀ n : Fin 500, n.val * n.val % 4 < 2',
    'import Statement\ntheorem main : Goal := by unfold Goal; decide +kernel',
  ],
];

describe.skipIf(lacksLean)('the audit', () => {
  it.each(tricks)('rejects %s', async (_, statement, proof, reason) => {
    const audit = await auditProof(statement, proof, options());
    expect(audit.reason).toMatch(reason);
    expect(audit.status).toBe('reject');
  });

  it('rejects a proof that takes too much memory', async () => {
    const proof = `${PROOF}#eval IO.println (Array.replicate 1000000000 0).size`;
    const audit = await auditProof(TRUE_GOAL, proof, options({ memory_mb: 1024 }));
    expect(audit).toMatchObject({ status: 'reject', reason: expect.stringContaining('memory_mb') });
  });

  it.each(honest)('accepts %s', async (_, statement, proof) => {
    const audit = await auditProof(statement, proof, options());
    expect(audit.status, audit.reason).toBe('accept');
  });
});
