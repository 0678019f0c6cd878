def Goal : Prop := ∀ n : Nat, n ≤ n * n
