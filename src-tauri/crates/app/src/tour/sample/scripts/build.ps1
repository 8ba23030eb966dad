Remove-Item build.log -ErrorAction Ignore
$sources = Get-ChildItem src/*.js
[IO.File]::WriteAllText("$PWD/bundle.js", -join ($sources | Get-Content -Raw))
"bundle.js: $($sources.Count) files"
