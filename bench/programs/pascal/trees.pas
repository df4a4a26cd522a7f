{ Pointers and the heap: search trees that are built, walked and freed. }
program trees(output);
type
  tree = ^node;
  node = record left, right: tree; key, count: integer end;
var root: tree; seed, round, i, total: integer;

function random: integer;
begin
  seed := (seed * 1103 + 12347) mod 1000003;
  random := seed mod 20000
end;

procedure add(var t: tree; k: integer);
begin
  if t = nil then begin
    new(t);
    with t^ do begin left := nil; right := nil; key := k; count := 1 end
  end
  else if k < t^.key then add(t^.left, k)
  else if k > t^.key then add(t^.right, k)
  else t^.count := t^.count + 1
end;

function height(t: tree): integer;
var a, b: integer;
begin
  if t = nil then height := 0
  else begin
    a := height(t^.left); b := height(t^.right);
    if a > b then height := a + 1 else height := b + 1
  end
end;

procedure free(t: tree);
begin
  if t <> nil then begin free(t^.left); free(t^.right); dispose(t) end
end;

begin
  seed := 1; total := 0;
  for round := 1 to 120 do begin
    root := nil;
    for i := 1 to 25000 do add(root, random);
    total := total + height(root);
    free(root)
  end;
  writeln(total:1)
end.
