program conformant(output);
type
  colour = (red, green, blue);
  row = array [-1..2] of integer;
var
  short: row;
  long: array [10..300] of integer;
  grid: array [colour, 'a'..'c'] of real;
  i: integer; c: colour; letter: char;

function sumofsquares(a: array [low..high: integer] of integer): integer;
var sum: integer;
  procedure square;
  var i: integer;
  begin
    for i := low to high do begin a[i] := sqr(a[i]); sum := sum + a[i] end
  end;
begin
  sum := 0;
  square;
  sumofsquares := sum
end;

procedure swap(var a, b: array [low..high: integer] of integer);
var i, t: integer;
begin
  for i := low to high do begin t := a[i]; a[i] := b[high + low - i]; b[high + low - i] := t end
end;

procedure show(var m: array [top..bottom: colour; left..right: char] of real);
var c: colour;
  procedure line(var r: array [first..last: char] of real);
  var letter: char;
  begin
    for letter := first to last do write(r[letter]:5:1);
    writeln
  end;
begin
  m[bottom] := m[top];
  for c := top to bottom do line(m[c]);
  writeln(left, right)
end;

procedure backward(word: packed array [first..last: integer] of char);
var i: integer;
begin
  for i := last downto first do write(word[i]);
  writeln
end;

procedure pair;
var other: row; i: integer;
begin
  for i := -1 to 2 do other[i] := 10 * i;
  swap(short, other);
  for i := -1 to 2 do write(short[i]:4, other[i]:3);
  writeln
end;

begin
  for i := -1 to 2 do short[i] := i;
  for i := 10 to 300 do long[i] := i;
  writeln(sumofsquares(short):1, ' ', sumofsquares(long):1, ' ', long[300]:1);
  pair;
  for c := red to blue do
    for letter := 'a' to 'c' do grid[c, letter] := ord(c) + (ord(letter) - ord('a')) / 2;
  show(grid);
  backward('arrays');
  backward('of any size')
end.
