import Statement

theorem main : Goal := Nat.le_mul_self
