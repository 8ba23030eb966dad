# Adds this script's folder to the user's PATH, or removes it. Other entries stay as written, with their %VARIABLES%.
param([Parameter(Mandatory)][ValidateSet('add', 'remove')][string]$Action)
$ErrorActionPreference = 'Stop'

$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
$written = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$folders = @($written -split ';' | Where-Object { $_ -and $_.TrimEnd('\') -ne $PSScriptRoot })
if ($Action -eq 'add') { $folders += $PSScriptRoot }
$key.SetValue('Path', ($folders -join ';'), 'ExpandString')
