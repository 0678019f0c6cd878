import Lean

/-!
Belay's checker. It reads compiled files as data, so none of their macros, notation, attributes or
initializers take effect, and it sends every declaration in them through the kernel again.

    checker statement STATEMENT_FILE
    checker proof STATEMENT_FILE PROOF_FILE THEOREM

Its last line is one JSON object: `{"refused": reason}`, or what it found.
-/
open Lean

def refuse (reason : String) : IO α := throw (.userError reason)

def shown (name : Name) : String := toString (privateToUserName name)

def listed (names : Array Name) : String :=
  ", ".intercalate ((names.extract 0 8).toList.map fun name => s!"`{shown name}`") ++
    if names.size > 8 then s!" and {names.size - 8} more" else ""

/-! Terms carry cached hashes and flags that the kernel believes, and a file can forge them.
Each node is built again and compared. `opaquely` keeps the compiler from reusing the old node. -/

@[noinline] def opaquely (x : α) : α := x

def genuineName : Name → Bool
  | .anonymous => true
  | n@(.str p s) => (Name.str (opaquely p) s).hash == n.hash && genuineName p
  | n@(.num p i) => (Name.num (opaquely p) i).hash == n.hash && genuineName p

def genuineLevel : Level → Bool
  | l@(.zero) => l.data == (opaquely Level.zero).data
  | l@(.succ a) => (Level.succ (opaquely a)).data == l.data && genuineLevel a
  | l@(.max a b) => (Level.max (opaquely a) b).data == l.data && genuineLevel a && genuineLevel b
  | l@(.imax a b) => (Level.imax (opaquely a) b).data == l.data && genuineLevel a && genuineLevel b
  | l@(.param n) => (Level.param (opaquely n)).data == l.data && genuineName n
  | .mvar _ => false

unsafe def genuineTerm (e : Expr) : StateM (PtrSet Expr) Bool := do
  if (← get).contains e then return true
  modify (·.insert e)
  let same (rebuilt : Expr) (parts : List Expr := []) : StateM (PtrSet Expr) Bool :=
    pure (rebuilt.data == e.data) <&&> parts.allM genuineTerm
  match e with
  | .bvar i => same (.bvar (opaquely i))
  | .lit value => same (.lit (opaquely value))
  | .sort l => pure (genuineLevel l) <&&> same (.sort (opaquely l))
  | .const n ls => pure (genuineName n && ls.all genuineLevel) <&&> same (.const (opaquely n) ls)
  | .app f a => same (.app (opaquely f) a) [f, a]
  | .lam n t b info => same (.lam (opaquely n) t b info) [t, b]
  | .forallE n t b info => same (.forallE (opaquely n) t b info) [t, b]
  | .letE n t v b flag => same (.letE (opaquely n) t v b flag) [t, v, b]
  | .mdata d b => same (.mdata (opaquely d) b) [b]
  | .proj n i b => pure (genuineName n) <&&> same (.proj (opaquely n) i b) [b]
  | .fvar _ | .mvar _ => pure false

def termsOf (c : ConstantInfo) : List Expr := c.type :: (c.value? (allowOpaque := true)).toList

def genuine (c : ConstantInfo) : Bool :=
  (c.name :: c.levelParams).all genuineName && unsafe ((termsOf c).allM genuineTerm).run' mkPtrSet

/-- A module's name becomes a path, so it may not lead out of the libraries. -/
def isPlainModule : Name → Bool
  | .anonymous => true
  | .str p s => !s.isEmpty && !s.any (fun c => c == '/' || c == '.' || c == '\\') && isPlainModule p
  | .num .. => false

def projectLibraries : IO SearchPath :=
  return System.SearchPath.parse ((← IO.getEnv "BELAY_LEAN_LIBRARIES").getD "") |>.filter (·.toString != "")

structure Source where
  file : String
  imports : Array Name
  constants : Array ConstantInfo

def readSource (file path : String) : IO Source := do
  let (data, _) ← try readModuleData path catch _ =>
    refuse s!"What {file} left behind is not a compiled Lean file. Remove any code that runs while it compiles."
  if data.isModule then refuse s!"{file} begins with `module`, which hides its proofs from the audit. Remove that word."
  let imports := data.imports.map (·.module) |>.filter (· != `Statement)
  let project ← projectLibraries
  for name in imports do
    let allowed ← pure (isPlainModule name) <&&> (pure ([`Init, `Std, `Lean].contains name.getRoot) <||>
      (Option.isSome <$> SearchPath.findModuleWithExt project "olean" name))
    unless allowed do
      refuse s!"{file} imports `{name}`. Only Statement, Init, Std, Lean and the Lake project in the settings may be imported."
  for c in data.constants do
    unless genuine c do refuse s!"In {file}, `{shown c.name}` holds a malformed term. Prove it with ordinary tactics."
  return { file, imports, constants := data.constants }

def loadLibraries (sources : Array Source) (withNotation : Bool) : IO Environment := do
  -- Init is always there, so that the standard axioms are the standard ones.
  let names := #[`Init] ++ sources.flatMap (·.imports)
  if withNotation then unsafe enableInitializersExecution
  importModules (names.map ({ module := · })) {} (leakEnv := true) (loadExts := withNotation)

-- After 4.33, Lean deprecates the first of these for the second.
set_option linter.deprecated false in
def throughKernel (env : Environment) (constants : Std.HashMap Name ConstantInfo) : IO Environment := by
  first
  | exact env.replay constants
  | exact Environment.ofKernelEnv <$> env.toKernelEnv.replay constants

/-- Replay leaves out unsafe and partial constants, so later steps find them absent. -/
def Source.replay (source : Source) (env : Environment) : IO Environment := do
  for c in source.constants do
    if let some earlier := env.toKernelEnv.find? c.name then
      -- Lean generates some lemmas on demand, so two files may both hold one. The earlier is kept.
      unless earlier matches .thmInfo _ && c matches .thmInfo _ && earlier.type == c.type do
        refuse s!"{source.file} declares `{shown c.name}`, which the statement or a library already declares. Import that one, or choose another name."
  try throughKernel env (.ofList (source.constants.toList.map fun c => (c.name, c))) catch error =>
    refuse s!"Lean's kernel rejects {source.file} when it is checked again, so a check was bypassed: {(toString error).take 1500}"

def Source.axioms (source : Source) : Array Name :=
  source.constants.filterMap fun c => if c matches .axiomInfo _ && !c.isUnsafe then some c.name else none

def Source.usersOf (source : Source) (name : Name) : Array Name :=
  source.constants.filter (·.getUsedConstantsAsSet.contains name) |>.map (·.name)

/-- Walks the terms themselves: `collectAxioms` would believe a table that a module stores. -/
def reachable (env : Kernel.Environment) (roots : Array Name) : IO (NameHashSet × Array Name) := do
  let mut seen : NameHashSet := {}
  let mut axioms := #[]
  let mut todo := roots
  while !todo.isEmpty do
    let name := todo.back!
    todo := todo.pop
    if seen.contains name then continue
    seen := seen.insert name
    let some c := env.find? name | refuse s!"`{shown name}` is used but never soundly declared."
    for term in termsOf c do todo := todo ++ term.getUsedConstants
    match c with
    | .axiomInfo _ => axioms := axioms.push name
    | .inductInfo info => todo := todo ++ info.ctors ++ info.all
    | .recInfo info => todo := todo ++ info.all
    | _ => pure ()
  return (seen, axioms.qsort Name.lt)

def standardAxioms : Array Name := #[``propext, ``Classical.choice, ``Quot.sound]

def isNative (name : Name) : Bool :=
  name.components.contains `_native || [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.trustCompiler].contains name

/-- Refuses unless each axiom is standard or cited. -/
def vetAxioms (source : Source) (subject : String) (seen : NameHashSet) (axioms cited : Array Name) : IO Unit := do
  let place (name : Name) :=
    let users := (source.usersOf name).filter seen.contains
    if users.isEmpty then "outside its own declarations" else s!"in {listed users}"
  if axioms.contains ``sorryAx then
    refuse s!"{subject} rests on `sorry` ({place ``sorryAx}). Fill that gap."
  if let some name := axioms.find? isNative then
    refuse s!"{subject} trusts compiled code, as `native_decide` and `bv_decide` do, through the axiom `{shown name}` ({place name}). Use `decide +kernel` or a proof."
  let others := axioms.filter fun name => !standardAxioms.contains name && !cited.contains name
  unless others.isEmpty do
    refuse s!"{subject} assumes {listed others}, which Statement.lean does not declare. Prove it, or cite it as an axiom in Statement.lean and have that approved."

def findGoal (statement : Source) (env : Environment) : IO ConstantInfo := do
  let some goal := (env.toKernelEnv.find? `Goal).filter fun _ => statement.constants.any (·.name == `Goal)
    | refuse "Statement.lean does not define `Goal`. Write `def Goal : Prop := …` outside any namespace."
  unless (goal matches .defnInfo _ | .inductInfo _) && goal.type.isProp do
    refuse "`Goal` must be a definition of type `Prop` with no parameters: `def Goal : Prop := ∀ …`."
  return goal

def describeStatement (path : String) : IO Json := do
  let statement ← readSource "Statement.lean" path
  let env ← statement.replay (← loadLibraries #[statement] (withNotation := true))
  let goal ← findGoal statement env
  let (seen, used) ← reachable env.toKernelEnv (statement.axioms.push `Goal)
  vetAxioms statement "The statement" seen used statement.axioms
  -- Only the libraries' notation is loaded, so the statement cannot dress up what it says.
  let print (term : Expr) : IO String := do
    let options := ({} : Options).setBool `pp.funBinderTypes true |>.setBool `pp.deepTerms true
    return toString (← PrettyPrinter.ppExprLegacy env {} {} options term)
  let axioms ← (statement.constants.filter (statement.axioms.contains ·.name)).mapM fun c =>
    return json% { name: $(shown c.name), type: $(← print c.type) }
  return json% { goal: $(← print (goal.value?.getD (mkConst `Goal))), axioms: $(axioms) }

/-- The claim is built as a term and never parsed, so no notation or instance can change it. -/
def proves (env : Environment) (main goal : ConstantInfo) : IO Bool := do
  -- Replay would pass over a claim whose name is taken.
  let mut name := `claim
  while (env.toKernelEnv.find? name).isSome do name := name.num 0
  let levels := goal.levelParams.map Level.param
  let byPosition := (List.range main.levelParams.length).map (levels.getD · .zero)
  let byName := main.levelParams.map fun u => if goal.levelParams.contains u then .param u else .zero
  [byPosition, byName].anyM fun chosen => do
    let claim := { name, levelParams := goal.levelParams, type := .const `Goal levels, value := .const main.name chosen }
    return (← (throughKernel env (.ofList [(name, .thmInfo claim)])).toBaseIO).isOk

def auditProof (statementPath proofPath : String) (target : Name) : IO Json := do
  let statement ← readSource "Statement.lean" statementPath
  let proof ← readSource "Proof.lean" proofPath
  let pinned ← statement.replay (← loadLibraries #[statement, proof] (withNotation := false))
  let goal ← findGoal statement pinned
  let env ← proof.replay pinned
  let some written := proof.constants.find? (·.name == target)
    | let near := proof.constants.map (·.name) |>.filter (target.isSuffixOf <| privateToUserName ·)
      refuse <| s!"Proof.lean has no theorem `{target}`. " ++
        if near.isEmpty then "Add it, and remove any `#exit` above it."
        else s!"It has {listed near}; state it outside any namespace, and not as private."
  let some main := env.toKernelEnv.find? written.name
    | refuse s!"`{target}` is unsafe or partial, so it proves nothing. State it as a theorem."
  if target != `main then
    unless main matches .thmInfo _ do refuse s!"`{target}` is not a theorem. State it with `theorem`."
  else unless ← proves env main goal do
    refuse s!"`main` does not prove the pinned `Goal`. State it as `theorem main : Goal`, with no extra hypothesis, fixed universe, or changed notation or instance. Its type is: {(toString main.type).take 600}"
  let roots := if target == `main then #[target, `Goal] else #[target]
  let (seen, axioms) ← reachable env.toKernelEnv roots
  if let .error reason ← (vetAxioms proof s!"`{target}`" seen axioms statement.axioms).toBaseIO then
    return json% { refused: $(toString reason), axioms: $(axioms.extract 0 100 |>.map shown) }
  return json% {
    axioms: $(axioms.map shown),
    cited: $(axioms.filter (!standardAxioms.contains ·) |>.map shown),
    unusedSorries: $((proof.usersOf ``sorryAx).extract 0 100 |>.map shown),
    unusedAxioms: $(proof.axioms.extract 0 100 |>.map shown)
  }

def main (args : List String) : IO Unit := do
  let some root ← IO.getEnv "LEAN_SYSROOT" | refuse "LEAN_SYSROOT is not set"
  searchPathRef.set ((← getLibDir root) :: (← projectLibraries))
  let check := match args with
    | ["statement", statement] => describeStatement statement
    | ["proof", statement, proof, target] => auditProof statement proof target.toName
    | _ => refuse "The checker was called wrongly."
  let answer ← try check catch error => pure (json% { refused: $(toString error) })
  IO.println answer.compress
