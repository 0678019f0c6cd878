/** Each entry is a character followed by the mathematics that draws it. */
const SYMBOL_LIST = String.raw`
α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa λ\lambda μ\mu µ\mu
ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma
Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX
ℕ\mathbb{N} ℤ\mathbb{Z} ℚ\mathbb{Q} ℝ\mathbb{R} ℂ\mathbb{C} ℙ\mathbb{P} ℍ\mathbb{H} ℒ\mathcal{L} ℱ\mathcal{F} ℎh
ℬ\mathcal{B} ℰ\mathcal{E} ℋ\mathcal{H} ℐ\mathcal{I} ℳ\mathcal{M} ℛ\mathcal{R} ℓ\ell ℏ\hbar ℵ\aleph ℘\wp ℜ\Re ℑ\Im
≤\leq ≥\geq ⩽\leqslant ⩾\geqslant ≦\leqq ≧\geqq ≠\neq ≡\equiv ≈\approx ≅\cong ≃\simeq ∼\sim ≍\asymp ∝\propto ≪\ll ≫\gg
≲\lesssim ≳\gtrsim ≺\prec ≻\succ ⪯\preceq ⪰\succeq ≼\preccurlyeq ≽\succcurlyeq ≔\mathrel{:=} ≜\triangleq ∣\mid ∤\nmid
∥\parallel ∦\nparallel ‖\| ⊥\bot ⟂\perp ⊤\top ⊢\vdash ⊨\models ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq
⊇\supseteq ⊊\subsetneq ⊋\supsetneq ⊲\lhd ⊴\unlhd ∪\cup ∩\cap ⊔\sqcup ⊓\sqcap ∖\setminus ∅\emptyset ⋃\bigcup ⋂\bigcap
∀\forall ∃\exists ∄\nexists ¬\neg ∧\wedge ∨\vee ⋀\bigwedge ⋁\bigvee ∴\therefore ∵\because →\to ←\leftarrow
↔\leftrightarrow ↦\mapsto ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ⟹\Longrightarrow ⟸\Longleftarrow ↑\uparrow
⟺\Longleftrightarrow ⟶\longrightarrow ⟵\longleftarrow ⟷\longleftrightarrow ⟼\longmapsto ↓\downarrow ↗\nearrow
↘\searrow ↪\hookrightarrow ↠\twoheadrightarrow ⇀\rightharpoonup −- ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∙\bullet
•\bullet ∘\circ ∗\ast ⋆\star ★\bigstar ⊕\oplus ⊗\otimes ⊙\odot ⨁\bigoplus ⨂\bigotimes ⋊\rtimes ⋉\ltimes ∕/ ⁄/ ∶: √\surd
∛\sqrt[3]{} ∜\sqrt[4]{} ∑\sum ∏\prod ∐\coprod ∫\int ∬\iint ∮\oint ∂\partial ∇\nabla ∞\infty ⌊\lfloor ⌋\rfloor ⌈\lceil
⌉\rceil ⟨\langle ⟩\rangle 〈\langle 〉\rangle ⟦[\![ ⟧]\!] …\ldots ⋯\cdots ⋮\vdots ⋱\ddots ∠\angle ∡\measuredangle
△\triangle □\square ◻\square ■\blacksquare ∎\blacksquare ▸\blacktriangleright ✓\checkmark ✔\checkmark ✗\times
ϰ\varkappa ℶ\beth ℷ\gimel ℸ\daleth ⊖\ominus ⊘\oslash ○\bigcirc ⨿\amalg ⊎\uplus ⋈\bowtie ◁\triangleleft ▷\triangleright
≀\wr ⨆\bigsqcup ⨄\biguplus ⨀\bigodot ⊏\sqsubset ⊐\sqsupset ⊑\sqsubseteq ⊒\sqsupseteq ≐\doteq ⊣\dashv ⊩\Vdash ⊬\nvdash
⊭\nvDash ⊈\nsubseteq ≰\nleq ≱\ngeq ↩\hookleftarrow ↞\twoheadleftarrow ⇌\rightleftharpoons ↙\swarrow ↖\nwarrow
⇝\rightsquigarrow ↾\upharpoonright ∭\iiint ◊\lozenge ⋄\diamond ∁\complement ♯\sharp ♭\flat
°{}^\circ ′{}' ″{}'' ‴{}''' †\dagger ‡\ddagger`;

/** The mathematics that draws a character. */
export const SYMBOLS = new Map(
  SYMBOL_LIST.trim()
    .split(/\s+/)
    .map((entry) => [entry.charAt(0), entry.slice(1)]),
);

export const OPERATOR_NAMES: string[] =
  `arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim
  liminf limsup ln log max min Pr sec sin sinh sup tan tanh`.split(/\s+/);

/** The raised and the lowered characters. */
export const SCRIPTS = { '^': '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺ', _: '₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ' };
