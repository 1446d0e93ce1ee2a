# Adds this script's folder to the user's PATH, or removes it. Entries such as %USERPROFILE%\bin stay unexpanded.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'
$path = (Get-Item HKCU:\Environment).GetValue('Path', '', [Microsoft.Win32.RegistryValueOptions]::DoNotExpandEnvironmentNames)
$folders = @($path -split ';' | Where-Object { $_ -and $_ -ne $PSScriptRoot })
if (-not $Remove) { $folders += $PSScriptRoot }
Set-ItemProperty HKCU:\Environment Path ($folders -join ';') -Type ExpandString
